//===- Builder.cpp - Run the user's build, and check what it did ----------===//

#include "Builder.h"
#include "Messages.h"

using namespace llvm;

namespace xpgo {

std::vector<JournalEntry> Builder::leftovers() const {
  std::vector<JournalEntry> Untouched;
  copy_if(Earlier, std::back_inserter(Untouched),
          std::mem_fn(&JournalEntry::outputIsUntouched));
  return Untouched;
}

Error Builder::build(const Command &Flags) {
  Earlier = std::exchange(Compiled, {});
  if (Error Problem = Work.setFlags(Flags))
    return Problem;
  if (Error Failure = Work.runShell("the build", Script)) {
    if (std::vector<JournalEntry> Old = leftovers(); !Old.empty())
      printNote("'" + Old.front().Output +
                "' is still from the build before; if that is the cause, make "
                "the build command clean first");
    return Failure;
  }
  if (Error Problem = Work.journal().entries().moveInto(Compiled))
    return Problem;
  if (!Compiled.empty())
    return Error::success();
  if (!Earlier.empty())
    return createStringError(
        "the build recompiled nothing, so the program is still the one from "
        "the build before; make the build command clean first, as in "
        "--build 'make clean && make'");
  return createStringError(
      "the build compiled nothing with $CC or $CXX: it ignores them, or was up "
      "to date; pass them on and clean first, as in --build 'make clean && "
      "make CC=\"$CC\" CXX=\"$CXX\"', and delete a CMake or Meson build folder "
      "that another compiler configured");
}

} // namespace xpgo
