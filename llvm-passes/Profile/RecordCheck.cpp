//===- RecordCheck.cpp - Refuse records that no run can have written ------===//

#include "Profile/RecordCheck.h"
#include "Profile/CountSolver.h"
#include "Profile/FingerprintRecords.h"
#include "Profile/FormatCheck.h"
#include "runtime/Format.h"
#include "llvm/ADT/Sequence.h"
#include <bitset>

using namespace llvm;

namespace xpgo {

bool isPossibleHash(uint64_t Hash, InstrProfKind Kind) {
  // A front end's hash may use all of its bits.
  if (!static_cast<bool>(Kind & InstrProfKind::IRInstrumentation))
    return !isReservedKey(Hash);
  return Hash >> NamedInstrProfRecord::CS_FLAG_IN_FUNC_HASH <= 1;
}

Error impossibleCount(StringRef Function, uint64_t Count) {
  return createStringError("it gives '" + Function + "' a count of " +
                           Twine(Count) + ", which no run can reach");
}

static Error checkNumbers(const NamedInstrProfRecord &Record) {
  uint64_t Largest = 0;
  for (uint64_t Count :
       drop_begin(Record.Counts,
                  Record.getCountPseudoKind() != InstrProfRecord::NotPseudo))
    Largest = std::max(Largest, Count);
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    for (uint32_t Site : seq(Record.getNumValueSites(Kind))) {
      for (auto [Value, Count] : Record.getValueArrayForSite(Kind, Site)) {
        if (Kind == IPVK_MemOPSize
                ? Value > MaxCount && !isPackedFingerprint(Record)
                : isReservedKey(Value))
          return corrupt("value profile for '" + Record.Name + "'");
        Largest = std::max(Largest, Count);
      }
    }
  }
  return Largest <= MaxCount ? Error::success()
                             : impossibleCount(Record.Name, Largest);
}

bool areLeakKeys(ArrayRef<uint64_t> Keys, uint32_t Site) {
  using format::LeakKeysPerSite;
  std::bitset<LeakKeysPerSite> Seen;
  for (uint64_t Key : Keys) {
    if (Key / LeakKeysPerSite != Site || Seen[Key % LeakKeysPerSite])
      return false;
    Seen.set(Key % LeakKeysPerSite);
  }
  return true;
}

static bool isSoundLeakRecord(const InstrProfRecord &Record) {
  if (Record.Counts.size() != 1 ||
      Record.getNumValueSites(IPVK_IndirectCallTarget))
    return false;
  for (uint32_t Site : seq(Record.getNumValueSites(IPVK_MemOPSize))) {
    SmallVector<uint64_t> Keys;
    for (auto [Key, Count] : Record.getValueArrayForSite(IPVK_MemOPSize, Site))
      Keys.push_back(Key);
    if (!areLeakKeys(Keys, Site))
      return false;
  }
  return true;
}

Error checkRecords(ArrayRef<NamedInstrProfRecord> Records, InstrProfKind Kind) {
  SmallDenseMap<uint64_t, const InstrProfRecord *, 8> ByHash;
  for (const NamedInstrProfRecord &Record : Records) {
    if (Record.Name.empty() || Record.Counts.empty())
      return corrupt("record");
    if (!isPossibleHash(Record.Hash, Kind))
      return corrupt("hash for '" + Record.Name + "'");
    if (Error Problem = checkNumbers(Record))
      return Problem;
    // The hashes do not tell which of a pair is the leak record.
    uint64_t Other = format::leakRecordHash(Record.Hash);
    auto Partner = isReservedKey(Other) ? ByHash.end() : ByHash.find(Other);
    if (Partner != ByHash.end() && !isSoundLeakRecord(Record) &&
        !isSoundLeakRecord(*Partner->second))
      return corrupt("leak record for '" + Record.Name + "'");
    ByHash[Record.Hash] = &Record;
  }
  return Error::success();
}

} // namespace xpgo
