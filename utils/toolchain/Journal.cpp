//===- Journal.cpp - What the driver compiled during one build ------------===//

#include "Journal.h"
#include "Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral OptionPrefix = "--xpgo-journal=";

std::string Journal::option() const { return (OptionPrefix + Folder).str(); }

std::optional<Journal> Journal::takeOption(ArrayRef<const char *> &Arguments) {
  StringRef First = Arguments.empty() ? "" : Arguments.front();
  if (!First.consume_front(OptionPrefix))
    return std::nullopt;
  Arguments = Arguments.drop_front();
  return Journal(First.str());
}

Error Journal::restart() const {
  if (Error Problem = makeEmptyFolder(Folder))
    return Problem;
  return writeAtomically(stamp(), "");
}

/// Clang writes the remarks of all its sources to one path, each over the last.
/// A pipe keeps them all.
static Expected<int>
runForRemarks(function_ref<Command(const Command &)> CommandWith, Command More,
              SmallVectorImpl<char> &Remarks) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  append_range(More,
               Command{"-Xclang", "-opt-record-file", "-Xclang",
                       "/dev/fd/" + itostr(Ends[1]), "-Xclang",
                       "-opt-record-passes", "-Xclang", "^xpgo-", "-Xclang",
                       "-opt-record-format", "-Xclang", "yaml"});
  Command Arguments = CommandWith(More);
  sys::ProcessInfo Clang = sys::ExecuteNoWait(
      Arguments.front(), to_vector_of<StringRef>(Arguments), std::nullopt);
  close(Ends[1]);
  Error Problem = sys::fs::readNativeFileToEOF(Ends[0], Remarks);
  close(Ends[0]);
  if (Problem)
    return Problem;
  return Clang.Pid ? sys::Wait(Clang, std::nullopt).ReturnCode : -1;
}

Expected<int>
Journal::record(const Invocation &Asked,
                function_ref<Command(const Command &)> CommandWith) const {
  // A file that is compiled again replaces its entry.
  CacheKey Key;
  Key.add(Asked.outputFor(""));
  for (StringRef Source : Asked.Sources)
    Key.add(absolutePath(Source));
  std::string Stem = Folder + "/" + Key.name();

  Command More;
  if (Asked.ProfileUse && Asked.linksWithPasses())
    More = {"-Xlinker",
            "--plugin-opt=opt-remarks-filename=" + Stem + ".opt.ld.yaml",
            "-Xlinker",
            "--plugin-opt=opt-remarks-passes=^xpgo-",
            "-Xlinker",
            "--plugin-opt=opt-remarks-format=yaml"};
  if (!Asked.GeneratesCode && !Asked.Links)
    return run(CommandWith(More));
  SmallString<0> Remarks;
  Expected<int> Status = Asked.ProfileUse && Asked.GeneratesCode
                             ? runForRemarks(CommandWith, More, Remarks)
                             : run(CommandWith(More));
  if (!Status || *Status != 0)
    return Status;

  // Paths may hold any byte but zero.
  std::string Fields;
  auto Add = [&](StringRef Input, bool IsLink) {
    for (const std::string &Field :
         {Input.empty() ? "" : absolutePath(Input), Asked.outputFor(Input),
          utostr(Asked.Optimizes), utostr(IsLink)})
      Fields += Field + '\0';
  };
  for (StringRef Source : Asked.Sources)
    Add(Source, /*IsLink=*/false);
  if (Asked.Links) {
    Add("", /*IsLink=*/true);
    for (StringRef Object : Asked.Objects)
      Add(Object, /*IsLink=*/true);
  }
  if (Error Problem = joinErrors(writeAtomically(Stem + ".opt.yaml", Remarks),
                                 writeAtomically(Stem + ".entry", Fields)))
    return Problem;
  return 0;
}

Expected<std::vector<JournalEntry>> Journal::entries() const {
  std::vector<JournalEntry> Entries;
  std::error_code Problem;
  for (sys::fs::directory_iterator File(Folder, Problem), End;
       File != End && !Problem; File.increment(Problem)) {
    if (sys::path::extension(File->path()) != ".entry")
      continue;
    auto Bytes = MemoryBuffer::getFile(File->path());
    if (!Bytes)
      return createFileError(File->path(), Bytes.getError());
    auto Status = File->status();
    if (!Status)
      return createFileError(File->path(), Status.getError());
    SmallString<128> Remarks(File->path());
    sys::path::replace_extension(Remarks, "opt.yaml");
    auto Fields = to_vector(split((*Bytes)->getBuffer(), '\0'));
    for (ArrayRef Rest(Fields); Rest.size() >= 4; Rest = Rest.drop_front(4))
      Entries.push_back({Rest[0].str(), Rest[1].str(), Rest[2] == "1",
                         Rest[3] == "1", Status->getLastModificationTime(),
                         Remarks.str().str()});
  }
  if (Problem)
    return createFileError(Folder, Problem);
  sort(Entries, [](const JournalEntry &Left, const JournalEntry &Right) {
    return Left.Source < Right.Source;
  });
  return Entries;
}

} // namespace xpgo
