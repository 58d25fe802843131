//===- Collect.cpp - Take the new counts of running programs --------------===//
//
// Only its own thread may change a live counter. So the raw files are left as
// they are, and a ledger keeps what each one held when it was last collected.
//
//===----------------------------------------------------------------------===//

#include "Cache.h"
#include "Commands.h"
#include "Merge.h"
#include "Messages.h"
#include "Profile/ProfileSum.h"
#include "Profile/Subtraction.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace xpgo {

/// Tells a file from a later one of the same name, or even the same inode.
static Expected<std::string> identityOf(const std::string &File) {
  struct statx Status = {};
  if (statx(AT_FDCWD, File.c_str(), 0, STATX_INO | STATX_BTIME, &Status))
    return createFileError(File, errnoAsErrorCode());
  return formatv("{0}-{1}-{2}", uint64_t{Status.stx_ino},
                 int64_t{Status.stx_btime.tv_sec}, Status.stx_btime.tv_nsec);
}

namespace {

class Collection {
public:
  explicit Collection(std::string Ledger) : Ledger(std::move(Ledger)) {}

  Error add(const std::string &File) {
    Expected<std::string> Identity = identityOf(File);
    if (!Identity)
      return Identity.takeError();
    std::string Entry = Ledger + "/" + *Identity + ".profdata";
    std::unique_ptr<MemoryBuffer> &Collected = Entries[Entry];
    ProfileSum Now;
    SparseFile Bytes(File);
    Now.addFile(Bytes).report(File, Bytes.size(), printWarning);
    if (Now.empty())
      return Error::success();
    ProfileSum Gain;
    for (FunctionSum &Function : Now.table().functions())
      Gain.table().insert(Function.Name).Records = Function.Records;
    Gain.table().addKind(Now.table().kind());
    if (sys::fs::exists(Entry)) {
      auto Earlier = openProfile(Entry, IndexedProfile::Check, printWarning);
      if (!Earlier)
        return Earlier.takeError();
      subtract(Gain.table(), *Earlier);
    }
    Sum.add(std::move(Gain));
    return Now.write(printWarning).moveInto(Collected);
  }

  /// The output comes first: a kill after it repeats counts, and loses none.
  Error finish(const std::string &Output) {
    if (Sum.empty())
      return createStringError(
          "no raw profile could be read; delete the damaged ones");
    uint64_t Size = 0;
    if (!sys::fs::file_size(Output, Size) && Size)
      if (Error Problem = sumProfileFiles(Output, Sum, printWarning))
        return Problem;
    auto Bytes = Sum.write(printWarning);
    if (!Bytes)
      return Bytes.takeError();
    if (Error Problem = writeAtomically(Output, (*Bytes)->getBuffer()))
      return Problem;
    for (auto &[Entry, Collected] : Entries)
      if (Collected)
        if (Error Problem = writeAtomically(Entry, Collected->getBuffer()))
          return Problem;
    forgetDeletedFiles();
    return Error::success();
  }

private:
  void forgetDeletedFiles() const {
    Regex IsEntry("/[0-9]+-[0-9]+-[0-9]+[.]profdata$");
    std::error_code Problem;
    for (sys::fs::directory_iterator Entry(Ledger, Problem), End;
         Entry != End && !Problem; Entry.increment(Problem))
      if (IsEntry.match(Entry->path()) && !Entries.count(Entry->path()))
        std::ignore = sys::fs::remove(Entry->path());
  }

  std::string Ledger;
  ProfileSum Sum;
  std::map<std::string, std::unique_ptr<MemoryBuffer>> Entries;
};

} // namespace

Error runCollect(CommandLine &Line) {
  cl::cat Own(Line.Category);
  cl::opt<std::string> Input(cl::Positional, cl::Required, Own,
                             cl::desc("<folder>"));
  cl::opt<std::string> Output("output", cl::Required, cl::value_desc("file"),
                              Own,
                              cl::desc("The profile to write, or to add to"));
  cl::alias Short("o", cl::aliasopt(Output), cl::desc("Short for --output"));
  cl::opt<std::string> GivenLedger(
      "ledger", cl::value_desc("folder"), Own,
      cl::desc("Where to keep what has been collected (default: the input's "
               "name with .collected)"));
  Line.parse(
      "Take the counts that running programs have made since the last time.");

  if (Error Problem =
          joinErrors(checkWritable(Output, "the profile", "--output"),
                     checkReplaceable(Output)))
    return Problem;
  if (!sys::fs::is_directory(Input))
    return createStringError("'" + Input +
                             "' is not a folder; give the one that the program "
                             "writes its profile in");
  auto Files = findRawProfiles(Input, printWarning);
  if (!Files)
    return Files.takeError();
  std::string Folder = realPath(Input);
  // Several folders may be given the same ledger.
  CacheKey Key;
  Key.add(Folder);
  std::string Ledger = GivenLedger.empty() ? Folder + ".collected"
                                           : GivenLedger + "/" + Key.name();
  if (sys::fs::create_directories(Ledger) || !sys::fs::can_write(Ledger))
    return createStringError("cannot write to '" + Ledger +
                             "'; give --ledger a folder that you can write, "
                             "and the same one each time");
  Collection Counts(Ledger);
  for (const std::string &File : *Files)
    if (Error Problem = Counts.add(File))
      return Problem;
  return Counts.finish(Output);
}

} // namespace xpgo
