//===- TrainingCounts.cpp - The raw profiles of one training --------------===//

#include "TrainingCounts.h"
#include "Cache.h"
#include "Merge.h"
#include "Messages.h"
#include "Profile/ProfileFiles.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace xpgo {

static bool holdsProfiles(StringRef Folder) {
  return !errorToBool(findProfileFiles(Folder, printWarning).takeError());
}

bool TrainingCounts::empty() const {
  return !holdsProfiles(Work.rawProfiles());
}

Error TrainingCounts::begin(StringRef EarlierRounds) const {
  if (Error Problem = joinErrors(makeEmptyFolder(Work.rawProfiles()),
                                 makeEmptyFolder(Work.clientProfiles())))
    return Problem;
  return writeAtomically(mark(), EarlierRounds);
}

Error TrainingCounts::markSaved() const {
  return errorCodeToError(sys::fs::remove(mark()));
}

Error TrainingCounts::rescue() const {
  auto EarlierRounds = MemoryBuffer::getFile(mark());
  if (!EarlierRounds)
    return Error::success();
  std::vector Parts{empty() ? Work.clientProfiles() : Work.rawProfiles()};
  if ((*EarlierRounds)->getBufferSize())
    Parts.push_back((*EarlierRounds)->getBuffer().str());
  // If they cannot be added up, there is nothing to lose.
  if (auto Sum = expectedToOptional(mergeProfiles(Parts))) {
    CacheKey Contents;
    Contents.add((*Sum)->getBuffer());
    std::string Path = Work.path("unfinished-" + Contents.name() + ".profdata");
    if (Error Problem = writeAtomically(Path, (*Sum)->getBuffer()))
      return Problem;
    printNote("the counts of an unfinished training are saved in '" + Path +
              "'; --profile builds with them");
  }
  return markSaved();
}

Error TrainingCounts::chooseSide() const {
  if (!holdsProfiles(Work.clientProfiles()))
    return Error::success();
  if (!empty()) {
    printNote("the profile leaves out what --train and --ready ran, since "
              "those are the server's clients; --count-clients keeps it");
    return Error::success();
  }
  printNote(
      "the server counted nothing, so the profile is that of its clients");
  if (Error Problem = makeEmptyFolder(Work.rawProfiles()))
    return Problem;
  return errorCodeToError(
      sys::fs::rename(Work.clientProfiles(), Work.rawProfiles()));
}

} // namespace xpgo
