//===- IndexedProfile.cpp - Look functions up in a .profdata --------------===//

#include "Profile/IndexedProfile.h"
#include "Profile/ByteReader.h"
#include "Profile/IndexedCheck.h"
#include "Profile/RecordCheck.h"
#include "llvm/ProfileData/ProfileCommon.h"

using namespace llvm;

namespace xpgo {

Expected<IndexedProfile>
IndexedProfile::open(std::unique_ptr<MemoryBuffer> Bytes, Trust Level) {
  if (Level == Check)
    if (Error Problem = checkIndexedProfile(Bytes->getBuffer()))
      return Problem;

  const unsigned char *Start = Bytes->getBuffer().bytes_begin();
  IndexedProfile Profile;
  if (Error Problem = IndexedInstrProfReader::create(std::move(Bytes))
                          .moveInto(Profile.Reader))
    return Problem;

  // The reader does not offer a name's records or the list of names.
  auto Header = cantFail(IndexedInstrProf::Header::readFromBuffer(Start));
  const unsigned char *Entries = Start + Header.size();
  for (bool ContextSensitive : {false, true}) {
    if (ContextSensitive && !Profile.is(InstrProfKind::ContextSensitive))
      break;
    Entries += IndexedInstrProf::Summary::getSize(
        support::endian::read64le(Entries),
        support::endian::read64le(Entries + 8));
  }
  Profile.Table.reset(OnDiskHashTableImplV3::Create(
      Start + Header.HashOffset, Entries, Start,
      InstrProfLookupTrait(IndexedInstrProf::HashType,
                           GET_VERSION(Header.Version))));

  if (Level == Check)
    if (Error Problem = Profile.checkContents())
      return Problem;
  return Profile;
}

std::vector<NamedInstrProfRecord>
IndexedProfile::records(StringRef Name) const {
  auto Entry = Table->find(Name);
  if (Entry == Table->end())
    return {};
  return (*Entry).vec();
}

void IndexedProfile::forEachFunction(
    function_ref<void(StringRef, ArrayRef<uint64_t>)> Visit) const {
  SmallVector<uint64_t> Hashes;
  for (StringRef Name : names()) {
    // The size of the records stands just before the name, and they just after.
    ByteReader In({Name.end(), support::endian::read64le(Name.begin() - 8)});
    for (Hashes.clear(); In.remaining() && !In.failed();) {
      Hashes.push_back(In.read());
      In.take(In.read(), 8);
      if (Reader->getVersion() > IndexedInstrProf::Version10)
        In.take(In.read(), 8);
      In.take(In.read<uint32_t>() - sizeof(uint32_t));
    }
    Visit(Name, Hashes);
  }
}

static bool agree(ProfileSummary &Stored, ProfileSummary &Actual) {
  auto SameThreshold = [](const auto &Left, const auto &Right) {
    return Left.MinCount == Right.MinCount && Left.NumCounts == Right.NumCounts;
  };
  auto Totals = [](ProfileSummary &Summary) {
    return std::tuple(Summary.getTotalCount(), Summary.getMaxCount(),
                      Summary.getMaxInternalCount(),
                      Summary.getMaxFunctionCount(), Summary.getNumCounts(),
                      Summary.getNumFunctions());
  };
  return Totals(Stored) == Totals(Actual) &&
         all_of_zip(Stored.getDetailedSummary(), Actual.getDetailedSummary(),
                    SameThreshold);
}

/// The format has no checksum, but the summary serves as one for the counters.
Error IndexedProfile::checkContents() const {
  if (!Table->getNumEntries() && !is(InstrProfKind::MemProf))
    return createStringError("it holds no functions");

  std::vector<InstrProfSummaryBuilder> Actual;
  for (unsigned Round = 0; Round <= is(InstrProfKind::ContextSensitive);
       ++Round) {
    std::vector<uint32_t> Cutoffs;
    for (const ProfileSummaryEntry &Entry : summary(Round).getDetailedSummary())
      Cutoffs.push_back(Entry.Cutoff);
    Actual.emplace_back(std::move(Cutoffs));
  }
  for (ArrayRef<NamedInstrProfRecord> Records : Table->data()) {
    if (Error Problem = checkRecords(Records, kind()))
      return Problem;
    for (const NamedInstrProfRecord &Record : Records) {
      // LLVM's writer goes by this bit even in a front-end hash.
      unsigned Round = NamedInstrProfRecord::hasCSFlagInHash(Record.Hash);
      if (Round < Actual.size())
        Actual[Round].addRecord(Record);
    }
  }
  // Some writers of these versions did not yet go by that bit.
  if (!is(InstrProfKind::IRInstrumentation) &&
      Reader->getVersion() < IndexedInstrProf::Version6)
    return Error::success();
  for (auto [Round, Builder] : enumerate(Actual))
    if (!agree(summary(Round), *Builder.getSummary()))
      return createStringError("its counts do not match its summary");
  return Error::success();
}

} // namespace xpgo
