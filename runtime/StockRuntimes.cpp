//===- StockRuntimes.cpp - Share a file name with stock Clang's runtime ---===//

#include "StockRuntimes.h"
#include "System.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XPGO_STOCK_VARIABLE "__LLVM_PROFILE_RT_INIT_ONCE"

namespace xpgo::runtime {

void askStockRuntimesToAppend() {
  static constexpr char Setting[] = XPGO_STOCK_VARIABLE "=" XPGO_STOCK_VARIABLE;
  if (isPrivileged() || getenv(XPGO_STOCK_VARIABLE))
    return;
  size_t Count = 0;
  while (environ && environ[Count])
    ++Count;
  // setenv would call malloc. The text is copied, since it outlives a library.
  auto **Longer = static_cast<char **>(
      allocate((Count + 2) * sizeof(char *) + sizeof(Setting)));
  if (!Longer)
    return;
  for (size_t Index = 0; Index < Count; ++Index)
    Longer[Index] = environ[Index];
  Longer[Count] = reinterpret_cast<char *>(Longer + Count + 2);
  memcpy(Longer[Count], Setting, sizeof(Setting));
  __atomic_store_n(&environ, Longer, __ATOMIC_RELEASE);
}

} // namespace xpgo::runtime
