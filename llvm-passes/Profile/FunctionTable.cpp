//===- FunctionTable.cpp - Each function's records, added up --------------===//

#include "Profile/FunctionTable.h"
#include "Profile/ProfileVersion.h"
#include "Profile/RecordCheck.h"

using namespace llvm;

namespace xpgo {

FunctionSum *FunctionTable::find(uint64_t NameHash) {
  return isReservedKey(NameHash) ? nullptr : ByNameHash.lookup(NameHash);
}

FunctionSum &FunctionTable::insert(StringRef Name) {
  uint64_t NameHash = IndexedInstrProf::ComputeHash(Name);
  FunctionSum *&Function = ByNameHash[NameHash];
  if (!Function) {
    Function = &Functions.emplace_back();
    Function->Name = Name.copy(Names);
    Function->NameHash = NameHash;
  }
  return *Function;
}

void FunctionTable::add(FunctionSum &Function, NamedInstrProfRecord Record) {
  for (NamedInstrProfRecord &Sum : Function.Records) {
    if (Sum.Hash != Record.Hash)
      continue;
    bool Clashes = false;
    Sum.merge(Record, /*Weight=*/1, [&](instrprof_error Problem) {
      Clashes |= Problem != instrprof_error::counter_overflow;
    });
    NumClashes += Clashes;
    return;
  }
  // Most have their counters and a fingerprint.
  Function.Records.reserve(2);
  Record.Name = Function.Name;
  Function.Records.push_back(std::move(Record));
}

void FunctionTable::addKind(InstrProfKind Other) {
  using K = InstrProfKind;
  if (Kind != K::Unknown && Other != K::Unknown) {
    auto Has = [](K Set, K Any) { return static_cast<bool>(Set & Any); };
    K Blocks = K::FunctionEntryInstrumentation | LoopEntriesKind;
    MixesKinds |= Has(Kind ^ Other, K::FrontendInstrumentation) ||
                  (Has(Kind, K::FunctionEntryOnly) && Has(Other, Blocks)) ||
                  (Has(Other, K::FunctionEntryOnly) && Has(Kind, Blocks));
  }
  Kind |= Other;
}

void FunctionTable::add(FunctionTable &&Other) {
  addKind(Other.Kind);
  MixesKinds |= Other.MixesKinds;
  NumClashes += Other.NumClashes;
  for (FunctionSum &Added : Other.Functions) {
    FunctionSum *Function = find(Added.NameHash);
    if (!Function)
      Function = &insert(Added.Name);
    Function->IsDamaged |= Added.IsDamaged;
    for (NamedInstrProfRecord &Record : Added.Records)
      add(*Function, std::move(Record));
  }
}

} // namespace xpgo
