//===- Merge.cpp - Add profiles up into one file --------------------------===//

#include "Merge.h"
#include "Cache.h"
#include "Commands.h"
#include "Messages.h"
#include "Profile/FormatCheck.h"
#include "Profile/ProfileFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

Expected<std::unique_ptr<MemoryBuffer>>
mergeProfiles(ArrayRef<std::string> Paths) {
  std::vector<std::string> Files;
  for (StringRef Path : Paths) {
    auto Found = findProfileFiles(Path, printWarning);
    if (!Found)
      return Found.takeError();
    append_range(Files, *Found);
  }
  return mergeProfileFiles(Files, printWarning);
}

Error mergeProfilesInto(ArrayRef<std::string> Paths, StringRef Output) {
  auto Sum = mergeProfiles(Paths);
  if (!Sum)
    return Sum.takeError();
  return writeAtomically(Output, (*Sum)->getBuffer());
}

/// By its name or its first bytes, so a damaged profile counts too.
static bool looksLikeProfile(StringRef Path) {
  auto Start = MemoryBuffer::getFileSlice(Path, sizeof(uint64_t), 0);
  return is_contained({".profraw", ".profdata", ".proftext"},
                      sys::path::extension(Path)) ||
         (Start && formatOf((*Start)->getBuffer()) != ProfileFormat::Other);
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

/// The files in \p Folder that \p Output, which is one of them, is made from.
static Expected<Command> profilesBeside(StringRef Output, StringRef Folder) {
  Command Files;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, Problem, /*follow_symlinks=*/false),
       End;
       Entry != End && !Problem; Entry.increment(Problem)) {
    if (Folder == ".")
      Entry.no_push();
    StringRef File = Entry->path();
    if (sys::fs::is_regular_file(File) &&
        !sys::path::filename(File).starts_with(".") &&
        !sys::fs::equivalent(File, Output) && looksLikeProfile(File))
      Files.push_back(File.str());
  }
  if (Problem)
    return createFileError(Folder, Problem);
  if (Files.empty())
    return createStringError("'" + Folder +
                             "' holds no profile but the output; to add to '" +
                             Output + "', name it as an input");
  sort(Files);
  return Files;
}

/// An earlier output in a folder would hide new runs, or count old ones twice.
static Expected<Command> withoutOutput(ArrayRef<std::string> Inputs,
                                       StringRef Output) {
  Command Paths;
  for (const std::string &Input : Inputs) {
    Command Found;
    if (sys::fs::is_directory(Input))
      Found = expectedToOptional(findProfileFiles(Input, [](const Twine &) {
              })).value_or(Command());
    if (none_of(Found, [&](StringRef File) {
          return sys::fs::equivalent(File, Output);
        })) {
      Paths.push_back(Input);
      continue;
    }
    if (Error Problem = profilesBeside(Output, Input).moveInto(Found))
      return Problem;
    append_range(Paths, Found);
  }
  return Paths;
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
  Expected<Command> Paths = withoutOutput(Inputs, Output);
  if (!Paths)
    return Paths.takeError();
  return mergeProfilesInto(*Paths, Output);
}

} // namespace xpgo
