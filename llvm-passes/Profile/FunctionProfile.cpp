//===- FunctionProfile.cpp - One function's records, made sense of --------===//

#include "Profile/FunctionProfile.h"
#include "Profile/FlowBalance.h"
#include "runtime/Format.h"
#include "llvm/ADT/Sequence.h"
#include <map>

using namespace llvm;

namespace xpgo {

void ValueSite::sortValues() {
  sort(Values, [](InstrProfValueData Left, InstrProfValueData Right) {
    return std::pair(Right.Count, Left.Value) <
           std::pair(Left.Count, Right.Value);
  });
}

const NamedInstrProfRecord *findRecord(ArrayRef<NamedInstrProfRecord> Records,
                                       uint64_t Hash) {
  const auto *Found =
      find_if(Records, [&](const auto &Record) { return Record.Hash == Hash; });
  return Found == Records.end() ? nullptr : Found;
}

uint64_t weightOf(const InstrProfRecord &Record) {
  uint64_t Weight = 0;
  for (uint64_t Count : Record.Counts)
    Weight = SaturatingAdd(Weight, Count);
  return Weight;
}

/// Returns false if there is a key that \p Graph does not have.
static bool readLeaks(const InstrProfRecord &Record, const FlowGraph &Graph,
                      std::vector<uint64_t> &Leaks) {
  Leaks.resize(Graph.numLeakKeys());
  for (uint32_t Site : seq(Record.getNumValueSites(IPVK_MemOPSize))) {
    for (auto [Key, Count] :
         Record.getValueArrayForSite(IPVK_MemOPSize, Site)) {
      if (Key >= Leaks.size())
        return false;
      Leaks[Key] = Count;
    }
  }
  return true;
}

static std::vector<ValueSite> readSites(const InstrProfRecord &Record,
                                        InstrProfValueKind Kind) {
  std::vector<ValueSite> Sites(Record.getNumValueSites(Kind));
  for (auto [Index, Site] : enumerate(Sites)) {
    std::map<uint64_t, uint64_t> Counts;
    for (auto [Value, Count] : Record.getValueArrayForSite(Kind, Index)) {
      Site.Total += Count;
      if (Count && (Value || Kind == IPVK_MemOPSize))
        Counts[Value] += Count;
    }
    for (auto [Value, Count] : Counts)
      Site.Values.push_back({Value, Count});
    Site.sortValues();
  }
  return Sites;
}

std::optional<FunctionProfile>
solveProfile(ArrayRef<NamedInstrProfRecord> Records, uint64_t Hash,
             const FlowGraph &Graph) {
  const NamedInstrProfRecord *Main = findRecord(Records, Hash);
  if (!Main || Main->Counts.size() != Graph.numCounters() ||
      Main->getCountPseudoKind() != InstrProfRecord::NotPseudo)
    return std::nullopt;
  std::vector<uint64_t> Leaks;
  if (const auto *Record = findRecord(Records, format::leakRecordHash(Hash));
      Record && !readLeaks(*Record, Graph, Leaks))
    return std::nullopt;
  FlowCounts Counts = solveCounts(Graph, Main->Counts, Leaks);
  return FunctionProfile{Counts.AddsUp ? std::move(Counts)
                                       : repairCounts(Graph, Counts),
                         readSites(*Main, IPVK_IndirectCallTarget),
                         readSites(*Main, IPVK_MemOPSize)};
}

} // namespace xpgo
