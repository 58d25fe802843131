//===- Subtraction.cpp - What a profile has gained ------------------------===//

#include "Profile/Subtraction.h"
#include "Profile/FunctionProfile.h"
#include "llvm/ADT/Sequence.h"
#include <map>

using namespace llvm;

namespace xpgo {

/// Takes the smaller of the two from both.
static void settle(uint64_t &Count, uint64_t &Owed) {
  uint64_t Paid = std::min(Count, Owed);
  Count -= Paid;
  Owed -= Paid;
}

static NamedInstrProfRecord difference(const NamedInstrProfRecord &Record,
                                       const InstrProfRecord &Earlier) {
  NamedInstrProfRecord Rest(Record.Name, Record.Hash, Record.Counts,
                            Record.BitmapBytes);
  for (auto [Count, Before] : zip(Rest.Counts, Earlier.Counts))
    Count -= std::min(Count, Before);
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    for (uint32_t Site : seq(Record.getNumValueSites(Kind))) {
      std::map<uint64_t, uint64_t> Owed;
      if (Site < Earlier.getNumValueSites(Kind))
        for (auto [Value, Count] : Earlier.getValueArrayForSite(Kind, Site))
          Owed[Value] += Count;
      SmallVector<InstrProfValueData> Slots(
          Record.getValueArrayForSite(Kind, Site));
      for (InstrProfValueData &Slot : Slots)
        settle(Slot.Count, Owed[Slot.Value]);
      Rest.addValueData(Kind, Site, Slots, nullptr);
    }
  }
  return Rest;
}

void addDifference(FunctionTable &Sum, FunctionTable &Now,
                   const std::optional<IndexedProfile> &Earlier) {
  Sum.addKind(Now.kind());
  for (const FunctionSum &Function : Now.functions()) {
    FunctionSum &Total = Sum.insert(Function.Name);
    std::vector<NamedInstrProfRecord> Before;
    if (Earlier)
      Before = Earlier->records(Function.Name);
    for (const NamedInstrProfRecord &Record : Function.Records) {
      const NamedInstrProfRecord *Same = findRecord(Before, Record.Hash);
      Sum.add(Total, Same ? difference(Record, *Same) : Record);
    }
  }
}

} // namespace xpgo
