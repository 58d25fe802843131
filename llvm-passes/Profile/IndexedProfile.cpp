//===- IndexedProfile.cpp - Look functions up in a .profdata --------------===//

#include "Profile/IndexedProfile.h"
#include "Profile/FormatCheck.h"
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

  IndexedProfile Profile;
  ByteReader In(Bytes->getBuffer());
  Profile.Header = IndexedHeader(In);
  Profile.Summaries[0] = readIndexedSummary(In, ProfileSummary::PSK_Instr);
  if (Profile.is(InstrProfKind::ContextSensitive))
    Profile.Summaries[1] = readIndexedSummary(In, ProfileSummary::PSK_CSInstr);
  if (!Profile.Summaries[Profile.is(InstrProfKind::ContextSensitive)] ||
      Profile.Header.Table >= Bytes->getBufferSize())
    return corrupt("header");
  // Only LLVM reads a memory profile.
  if (Profile.is(InstrProfKind::MemProf) && Profile.suitsLLVM())
    if (auto Reader = IndexedInstrProfReader::create(MemoryBuffer::getMemBuffer(
            *Bytes, /*RequiresNullTerminator=*/false));
        !Reader)
      return Reader.takeError();

  const unsigned char *Start = Bytes->getBuffer().bytes_begin();
  Profile.Table.reset(NameTable::Create(
      Start + Profile.Header.Table, Start + In.position(), Start,
      Lookup(IndexedInstrProf::HashType, Profile.version())));
  Profile.File = std::move(Bytes);

  if (Level == Check)
    if (Error Problem = Profile.checkContents())
      return Problem;
  return Profile;
}

InstrProfKind IndexedProfile::kind() const {
  InstrProfKind Kind = kindOf(Header.Flags);
  if (Header.MemoryProfile)
    Kind |= InstrProfKind::MemProf;
  if (Header.Traces)
    Kind |= InstrProfKind::TemporalProfile;
  return Kind;
}

/// \p Name is the file's own, from names(). The size of its records stands just
/// before it, and they just after.
static ByteReader recordsAfter(StringRef Name) {
  return ByteReader({Name.end(), support::endian::read64le(Name.begin() - 8)});
}

std::vector<NamedInstrProfRecord>
IndexedProfile::records(StringRef Name) const {
  auto Entry = Table->find(Name);
  if (Entry == Table->end())
    return {};
  // The records must not refer to the caller's copy of the name.
  StringRef Stored = *Entry;
  StringRef OwnName(Stored.data() - Name.size(), Name.size());
  std::vector<NamedInstrProfRecord> Records;
  for (ByteReader In(Stored); In.remaining();) {
    auto Record = IndexedRecord(In, version()).decode(OwnName);
    if (!Record)
      return {};
    Records.push_back(std::move(*Record));
  }
  return Records;
}

void IndexedProfile::forEachFunction(
    function_ref<void(StringRef, ArrayRef<uint64_t>)> Visit) const {
  SmallVector<uint64_t> Hashes;
  for (StringRef Name : names()) {
    ByteReader In = recordsAfter(Name);
    for (Hashes.clear(); In.remaining() && !In.failed();)
      Hashes.push_back(IndexedRecord(In, version()).Hash);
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
  for (StringRef Name : names()) {
    std::vector<NamedInstrProfRecord> Records = records(Name);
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
      version() < since::TodaysFrontEndHashes)
    return Error::success();
  for (auto [Round, Builder] : enumerate(Actual))
    if (!agree(summary(Round), *Builder.getSummary()))
      return createStringError("its counts do not match its summary");
  return Error::success();
}

} // namespace xpgo
