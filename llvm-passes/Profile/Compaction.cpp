//===- Compaction.cpp - Drop what a function's records do not need --------===//

#include "Profile/Compaction.h"
#include "Profile/Fingerprint.h"
#include "Profile/FingerprintRecords.h"
#include "Profile/FunctionProfile.h"
#include "runtime/Format.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace xpgo {

NamedInstrProfRecord withoutUnusedSlots(NamedInstrProfRecord Record) {
  if (!Record.getNumValueKinds() || isPackedFingerprint(Record))
    return Record;
  NamedInstrProfRecord Compact(Record.Name, Record.Hash,
                               std::move(Record.Counts),
                               std::move(Record.BitmapBytes));
  SmallVector<InstrProfValueData, 32> Values;
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    Compact.reserveSites(Kind, Record.getNumValueSites(Kind));
    for (uint32_t Site = 0; Site < Record.getNumValueSites(Kind); ++Site) {
      Values.clear();
      for (InstrProfValueData Slot : Record.getValueArrayForSite(Kind, Site)) {
        if (!Slot.Count)
          continue;
        // Unnamed calls stay apart: as one big entry they would end stock
        // Clang's search for targets to promote.
        auto *Same = find_if(Values, [&](InstrProfValueData Kept) {
          return Kept.Value == Slot.Value;
        });
        if (Same == Values.end() || (!Slot.Value && Kind != IPVK_MemOPSize))
          Values.push_back(Slot);
        else
          Same->Count += Slot.Count;
      }
      Compact.addValueData(Kind, Site, Values, nullptr);
    }
  }
  return Compact;
}

/// Only the difference of a segment's two leak counters has a meaning, and in
/// most it is zero. Returns whether any counter is left.
static bool dropSettledLeaks(NamedInstrProfRecord &Leaks,
                             const FlowGraph &Graph) {
  uint32_t NumSites = Leaks.getNumValueSites(IPVK_MemOPSize);
  std::vector<uint64_t> Counts(Graph.keyOfEdge(0));
  for (uint32_t Site : seq(NumSites))
    for (auto [Key, Count] : Leaks.getValueArrayForSite(IPVK_MemOPSize, Site))
      if (Key < Counts.size())
        Counts[Key] = Count;

  NamedInstrProfRecord Rest(Leaks.Name, Leaks.Hash, Leaks.Counts);
  for (uint32_t Site : seq(NumSites)) {
    SmallVector<InstrProfValueData> Kept;
    for (auto [Key, Count] : Leaks.getValueArrayForSite(IPVK_MemOPSize, Site))
      if (Count && (Key >= Counts.size() || Count != Counts[Key ^ 1]))
        Kept.push_back({Key, Count});
    Rest.addValueData(IPVK_MemOPSize, Site, Kept, nullptr);
  }
  Leaks = std::move(Rest);
  return Leaks.getNumValueData(IPVK_MemOPSize);
}

/// It takes the graph to tell the keys of segments from those of edges.
static void compactLeaks(std::vector<NamedInstrProfRecord> &Records,
                         StringRef Encoded) {
  if (none_of(Records, [&](const NamedInstrProfRecord &Record) {
        return findRecord(Records, format::leakRecordHash(Record.Hash));
      }))
    return;
  std::optional<Fingerprint> Print =
      expectedToOptional(Fingerprint::decode(Encoded));
  if (!Print)
    return;
  auto Leaks = find_if(Records, [&](const NamedInstrProfRecord &Record) {
    uint64_t Main = format::leakRecordHash(Record.Hash);
    return static_cast<uint32_t>(Main) == Print->RecordHash &&
           findRecord(Records, Main);
  });
  if (Leaks != Records.end() && !dropSettledLeaks(*Leaks, Print->Graph))
    Records.erase(Leaks);
}

void compact(FunctionSum &Function) {
  std::vector<NamedInstrProfRecord> &Records = Function.Records;
  // With no record it is unknown. With zeros it would be cold.
  if (Function.IsDamaged && none_of(Records, weightOf))
    return Records.clear();

  for (const StoredFingerprint &Print : storedFingerprints(Records)) {
    if (Print.Bytes.empty() || !Print.isIntact())
      continue;
    erase_if(Records, [&](const auto &Record) { return Print.isIn(Record); });
    compactLeaks(Records, Print.Bytes);
    Records.push_back(Print.pack());
  }
  if (Records.size() > 1)
    erase_if(Records, [](const NamedInstrProfRecord &Record) {
      return Record.Hash == format::ForeignRecordHash;
    });
}

} // namespace xpgo
