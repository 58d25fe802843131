//===- Ledger.cpp - What has been collected from each raw file ------------===//

#include "Ledger.h"
#include "Cache.h"
#include "Messages.h"
#include "Process.h"
#include "Profile/Subtraction.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace xpgo {

Expected<Ledger> Ledger::open(StringRef Input, const std::string &Place) {
  std::string Real = realPath(Input);
  // Several folders may be given the same place.
  CacheKey Key;
  Key.add(Real);
  std::string Folder =
      Place.empty() ? Real + ".collected" : Place + "/" + Key.name();
  if (sys::fs::create_directories(Folder) || !sys::fs::can_write(Folder))
    return createStringError("cannot write to '" + Folder +
                             "'; give --ledger a folder that you can write, "
                             "and the same one each time");
  return Ledger(Folder);
}

/// Tells a file from a later one of the same name, or even the same inode.
static Expected<std::string> identityOf(const std::string &File) {
  struct statx Status = {};
  if (statx(AT_FDCWD, File.c_str(), 0, STATX_INO | STATX_BTIME, &Status))
    return createFileError(File, errnoAsErrorCode());
  return formatv("{0}-{1}-{2}", uint64_t{Status.stx_ino},
                 int64_t{Status.stx_btime.tv_sec}, Status.stx_btime.tv_nsec);
}

Error Ledger::take(const std::string &File, ProfileSum &Gain) {
  Expected<std::string> Identity = identityOf(File);
  if (!Identity)
    return Identity.takeError();
  std::string Entry = Folder + "/" + *Identity + ".profdata";
  std::unique_ptr<MemoryBuffer> &Collected = Entries[Entry];
  ProfileSum Now;
  SparseFile Bytes(File);
  Now.addFile(Bytes).report(File, Bytes.size(), printWarning);
  if (Now.empty())
    return Error::success();
  std::optional<IndexedProfile> Earlier;
  if (sys::fs::exists(Entry))
    if (Error Problem = openProfile(Entry, IndexedProfile::Check, printWarning)
                            .moveInto(Earlier))
      return Problem;
  // Writing drops leak counters that cancel out, which their gains need not.
  addDifference(Gain.table(), Now.table(), Earlier);
  return Now.write(printWarning).moveInto(Collected);
}

Error Ledger::save() const {
  for (const auto &[Entry, Collected] : Entries)
    if (Collected)
      if (Error Problem = writeAtomically(Entry, Collected->getBuffer()))
        return Problem;
  Regex IsEntry("/[0-9]+-[0-9]+-[0-9]+[.]profdata$");
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry(Folder, Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (IsEntry.match(Entry->path()) && !Entries.count(Entry->path()))
      std::ignore = sys::fs::remove(Entry->path());
  return Error::success();
}

} // namespace xpgo
