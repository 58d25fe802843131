//===- Merge.cpp - Add profiles up into one file --------------------------===//

#include "Merge.h"
#include "Cache.h"
#include "Commands.h"
#include "Messages.h"
#include "Profile/ProfileFiles.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace xpgo {

Expected<std::unique_ptr<MemoryBuffer>>
mergeProfiles(ArrayRef<std::string> Paths, StringRef Except) {
  std::vector<std::string> Files;
  for (StringRef Path : Paths) {
    auto Found = findProfileFiles(Path, printWarning, Except);
    if (!Found)
      return Found.takeError();
    append_range(Files, *Found);
  }
  return mergeProfileFiles(Files, printWarning);
}

Error mergeProfilesInto(ArrayRef<std::string> Paths, StringRef Output) {
  // An earlier output in a folder would hide new runs, or count old ones twice.
  auto Sum = mergeProfiles(Paths, /*Except=*/Output);
  if (!Sum)
    return Sum.takeError();
  return writeAtomically(Output, (*Sum)->getBuffer());
}

Error checkReplaceable(StringRef Output) {
  sys::fs::file_status Status;
  if (sys::fs::status(Output, Status) || !sys::fs::is_regular_file(Status) ||
      !Status.getSize() || looksLikeProfile(Output))
    return Error::success();
  return createStringError("'" + Output +
                           "' exists and is not a profile; give --output "
                           "another name, or delete the file");
}

Error runMerge(CommandLine &Line) {
  cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                               cl::desc("<profile or folder>..."),
                               cl::cat(Line.Category));
  cl::opt<std::string> Output(
      "output", cl::init("default.profdata"), cl::value_desc("file"),
      cl::desc("Where to write (default: default.profdata)"),
      cl::cat(Line.Category));
  cl::alias Short("o", cl::aliasopt(Output), cl::desc("Short for --output"));
  Line.parse("Add profiles of any format up into one .profdata.");
  if (Error Problem = checkReplaceable(Output))
    return Problem;
  return mergeProfilesInto(Inputs, Output);
}

} // namespace xpgo
