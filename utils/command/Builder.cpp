//===- Builder.cpp - Run the user's build, and check what it did ----------===//

#include "Builder.h"
#include "Cache.h"
#include "Messages.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace xpgo {

static std::string statusOf(StringRef Path) {
  CacheKey Status;
  Status.addStatusOf(Path);
  return Status.name();
}

bool Builder::Product::isUntouched() const {
  return sys::fs::is_regular_file(Entry.Output) &&
         statusOf(Entry.Output) == OutputStatus;
}

std::vector<JournalEntry> Builder::leftovers() const {
  std::vector<JournalEntry> Untouched;
  for (const Product &Old : Earlier)
    if (!Old.Entry.IsLink && Old.isUntouched())
      Untouched.push_back(Old.Entry);
  return Untouched;
}

std::optional<std::string> Builder::staleLink() const {
  StringSet<> Left;
  for (const JournalEntry &Old : leftovers())
    Left.insert(Old.Output);
  StringSet<> MadeFromLeft = Left;
  for (const Product &Old : Earlier)
    if (Left.contains(Old.Entry.Source))
      MadeFromLeft.insert(Old.Entry.Output);
  for (const Product &Old : Earlier)
    if (Old.Entry.IsLink && Old.isUntouched() &&
        (!MadeFromLeft.contains(Old.Entry.Output) ||
         statusOf(Old.Entry.Source) != Old.SourceStatus))
      return Old.Entry.Output;
  return std::nullopt;
}

std::vector<Builder::Product> Builder::products() const {
  std::vector<Product> All;
  copy_if(Earlier, std::back_inserter(All), std::mem_fn(&Product::isUntouched));
  for (const JournalEntry &Entry : concat<const JournalEntry>(Compiled, Linked))
    All.push_back({Entry, statusOf(Entry.Source), statusOf(Entry.Output)});
  return All;
}

Error Builder::build(const Command &Flags) {
  // Only now, since a build may strip or patch what the compiler wrote.
  Earlier = products();
  Compiled.clear();
  Linked.clear();
  if (Error Problem = Work.setFlags(Flags))
    return Problem;
  if (Error Failure = Work.runShell("the build", Script)) {
    if (std::vector<JournalEntry> Old = leftovers(); !Old.empty())
      printNote("'" + Old.front().Output +
                "' is still from the build before; if that is the cause, make "
                "the build command clean first");
    return Failure;
  }
  Expected<std::vector<JournalEntry>> Entries = Work.journal().entries();
  if (!Entries)
    return Entries.takeError();
  for (const JournalEntry &Entry : *Entries)
    (Entry.IsLink ? Linked : Compiled).push_back(Entry);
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
