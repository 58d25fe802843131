//===- ProfileCache.cpp - Merge and check a profile once for a build ------===//
//
// A receipt is named after the status of the source files. It lists the profile
// to use and the warnings to repeat. A merged profile is named after its bytes,
// so equal profiles give equal command lines.
//
//===----------------------------------------------------------------------===//

#include "ProfileCache.h"
#include "Cache.h"
#include "Profile/CoverageHash.h"
#include "Profile/ProfileFiles.h"
#include "runtime/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

using namespace llvm;

namespace xpgo {

/// A length of 0 reaches to the file's end.
static bool isLocked(const char *Path, uint64_t Start, uint64_t Length) {
  int File = open(Path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct flock Range = {};
  Range.l_type = F_RDLCK;
  Range.l_start = Start;
  Range.l_len = Length;
  bool Locked =
      fcntl(File, F_OFD_GETLK, &Range) == 0 && Range.l_type != F_UNLCK;
  close(File);
  return Locked;
}

/// A running program changes its profile without changing its status.
static bool isBeingWritten(const std::string &Path) {
  using format::ClaimDevice;
  struct stat About = {};
  return isLocked(Path.c_str(), 0, 0) ||
         (stat(Path.c_str(), &About) == 0 &&
          isLocked(ClaimDevice::Path,
                   ClaimDevice::rangeOf(major(About.st_dev),
                                        minor(About.st_dev), About.st_ino),
                   ClaimDevice::RangeSize));
}

/// pruneCache only looks at names that start this way.
static std::string entryIn(StringRef Folder, CacheKey &Key,
                           StringRef Extension) {
  return (Folder + "/llvmcache-" + Key.name() + Extension).str();
}

/// Returns the text of a receipt.
static Expected<std::string> merge(ArrayRef<std::string> Sources,
                                   StringRef Folder) {
  std::string Warnings;
  auto Merged = mergeProfileFiles(
      Sources, [&](const Twine &Message) { Warnings += '\0' + Message.str(); });
  if (!Merged)
    return Merged.takeError();
  // The plugin would otherwise do this for each file of the build.
  auto ForClang = withStockHashes(**Merged);
  if (!ForClang)
    return ForClang.takeError();
  if (*ForClang)
    *Merged = std::move(*ForClang);
  else if ((*Merged)->getBufferIdentifier() == Sources.front())
    return Sources.front();

  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = uint64_t{4} << 30;
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  // A cache that cannot be pruned still works.
  expectedToOptional(Expected<bool>(pruneCache(Folder, Policy)));
  CacheKey Contents;
  Contents.add((*Merged)->getBuffer());
  std::string Path = entryIn(Folder, Contents, ".profdata");
  if (Error Problem = writeAtomically(Path, (*Merged)->getBuffer()))
    return Problem;
  return Path + Warnings;
}

static std::string readReceipt(StringRef Path) {
  auto Bytes = MemoryBuffer::getFile(Path);
  return Bytes ? (*Bytes)->getBuffer().str() : "";
}

/// Completes \p Profile from its sources.
static Expected<PreparedProfile> mergeOnce(PreparedProfile Profile) {
  std::string Folder;
  if (Error Problem = cacheFolder("profiles").moveInto(Folder))
    return Problem;

  CacheKey Status;
  Status.addStatusOf("/proc/self/exe");
  for (StringRef Source : Profile.Sources)
    Status.addStatusOf(Source);
  std::string ReceiptPath = entryIn(Folder, Status, ".receipt");
  std::string Receipt = readReceipt(ReceiptPath);
  // The merged profile may have been pruned.
  if (!Receipt.empty() &&
      !sys::fs::exists(StringRef(Receipt).split('\0').first)) {
    std::ignore = sys::fs::remove(ReceiptPath);
    Receipt.clear();
  }
  if (Error Problem = makeOnce(ReceiptPath, [&]() -> Error {
        bool WillChange = any_of(Profile.Sources, isBeingWritten);
        if (Error Problem = merge(Profile.Sources, Folder).moveInto(Receipt))
          return Problem;
        return WillChange ? Error::success()
                          : writeAtomically(ReceiptPath, Receipt);
      }))
    return Problem;
  if (Receipt.empty())
    Receipt = readReceipt(ReceiptPath);

  auto Lines = split(Receipt, '\0');
  Profile.Path = *Lines.begin();
  for (StringRef Warning : drop_begin(Lines))
    Profile.Warnings.push_back(Warning.str());
  return Profile;
}

Expected<PreparedProfile> prepareProfile(StringRef Path) {
  PreparedProfile Profile;
  auto Warn = [&](const Twine &Message) {
    Profile.Warnings.push_back(Message.str());
  };
  auto IsUsable = [](StringRef File) {
    PreparedProfile Alone;
    Alone.Sources = {File.str()};
    return !errorToBool(mergeOnce(Alone).takeError());
  };
  if (Error Problem = findProfileFiles(Path, Warn, /*Except=*/"", IsUsable)
                          .moveInto(Profile.Sources))
    return Problem;
  return mergeOnce(std::move(Profile));
}

} // namespace xpgo
