//===- RunMark.cpp - Remember which files this run has started ------------===//

#include "RunMark.h"
#include "../Platform/Environment.h"
#include "../Platform/Text.h"

namespace xpgo::runtime {

static constexpr const char *Variable = "__LLVM_PROFILE_RT_INIT_ONCE";

bool isAnyMarked() { return environment(Variable) != nullptr; }

bool markAsStarted(const char *Path) {
  constexpr size_t Digits = 16, MaxMarks = 16;
  const char *Earlier = environment(Variable);
  // Stock's own value does not tell which file it started.
  if (Earlier && skipPrefix(Earlier, Variable))
    return false;

  uint64_t Hash = 0;
  while (*Path)
    Hash = mix(Hash, *Path++);
  Text<Digits * MaxMarks + 1> Marks;
  Marks.appendNumber<16>(Hash, Digits);
  if (Earlier && skipPast(Earlier, Marks.text()))
    return false;
  if (Earlier)
    Marks.append(Earlier, min(lengthOf(Earlier), Digits * (MaxMarks - 1)));
  setEnvironment(Variable, Marks.text());
  return true;
}

} // namespace xpgo::runtime
