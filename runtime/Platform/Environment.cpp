//===- Environment.cpp - Read and set the process's variables -------------===//

#include "Environment.h"
#include "Memory.h"
#include <sys/auxv.h>
#include <unistd.h>

namespace xpgo::runtime {

bool isPrivileged() { return getauxval(AT_SECURE) != 0; }

static const char *valueOf(const char *Setting, const char *Name) {
  const char *Rest = skipPrefix(Setting, Name);
  return Rest ? skipPrefix(Rest, "=") : nullptr;
}

const char *environment(const char *Name) {
  for (char **Each = environ; Each && *Each; ++Each)
    if (const char *Value = valueOf(*Each, Name))
      return *Value && !isPrivileged() ? Value : nullptr;
  return nullptr;
}

bool readSetting(const char *Setting, uint32_t &Number) {
  constexpr int MaxDigits = 9;
  const char *End = Setting;
  uint64_t Found = readNumber(End);
  if (*End || End - Setting > MaxDigits)
    return false;
  Number = Found;
  return true;
}

void setEnvironment(const char *Name, const char *Value) {
  size_t Count = 0, NameSize = lengthOf(Name), ValueSize = lengthOf(Value);
  while (environ && environ[Count])
    ++Count;
  size_t ListSize = (Count + 2) * sizeof(char *);
  char *Memory = allocate(ListSize + NameSize + ValueSize + 2);
  if (!Memory)
    return;
  char *Setting = Memory + ListSize;
  copyBytes(Setting, Name, NameSize);
  Setting[NameSize] = '=';
  copyBytes(Setting + NameSize + 1, Value, ValueSize);

  auto **List = reinterpret_cast<char **>(Memory), **Next = List;
  for (char *Kept : Span<char *>{environ, environ + Count})
    if (!valueOf(Kept, Name))
      *Next++ = Kept;
  *Next = Setting;
  __atomic_store_n(&environ, List, __ATOMIC_RELEASE);
}

} // namespace xpgo::runtime
