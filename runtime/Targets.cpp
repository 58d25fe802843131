//===- Targets.cpp - Name the function at an address ----------------------===//

#include "Targets.h"
#include "Peers.h"

using namespace xpgo::format;

namespace xpgo::runtime {

uint32_t Targets::ownBits() const {
  // At most half full.
  return 33 - __builtin_clz(Functions.targets().size() +
                            Functions.stockRecords().size());
}

void Targets::destroy() { release(Own, sizeof(OwnEntry) << ownBits()); }

Targets::OwnEntry *Targets::buildOwn() {
  uint32_t Bits = ownBits();
  auto *Table = allocate<OwnEntry>(size_t{1} << Bits);
  if (!Table)
    return nullptr;
  prepareToWrite(Table, sizeof(OwnEntry) << Bits);
  auto Insert = [&](uintptr_t Address, const FunctionRecord *Function) {
    uint32_t Index = hashAddress(Address, Bits);
    while (Table[Index].Address && Table[Index].Address != Address)
      Index = (Index + 1) % (1U << Bits);
    if (Address && !Table[Index].Address)
      Table[Index] = {Address, Function};
  };
  for (const TargetRecord &Target : Functions.targets())
    Insert(Target.Address, Target.Function);
  for (const raw::Record &Stock : Functions.stockRecords())
    Insert(Stock.Function, &Records::standInFor(Stock));

  OwnEntry *First = nullptr;
  if (__atomic_compare_exchange_n(&Own, &First, Table, /*weak=*/false,
                                  __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return Table;
  release(Table, sizeof(OwnEntry) << Bits);
  return First;
}

const FunctionRecord *Targets::findOwn(uintptr_t Address) {
  const OwnEntry *Table = __atomic_load_n(&Own, __ATOMIC_ACQUIRE);
  if (!Table)
    Table = buildOwn();
  if (!Table)
    return nullptr;
  uint32_t Bits = ownBits();
  uint32_t Index = hashAddress(Address, Bits);
  while (Table[Index].Address && Table[Index].Address != Address)
    Index = (Index + 1) % (1U << Bits);
  return Table[Index].Function;
}

/// A library leaves the ring at its destructors. Later ones may still call it,
/// and it may call others: \p IsOutOfRing tells of both.
static const FunctionRecord *askPeers(uintptr_t Address, bool &IsOutOfRing) {
  Undisturbed Quiet;
  const FunctionRecord *Answer = nullptr;
  auto Ask = [&](const Peer &Other) {
    Answer = Other.FindOwnTarget(Address);
    return Answer != nullptr;
  };
  if (!anyPeer(Ask))
    if (const Peer *Holder = findPeerAt(Address))
      IsOutOfRing = Ask(*Holder);
  return Answer;
}

ForeignFunction Targets::findInPeers(uintptr_t Address) {
  constexpr uint32_t Probes = 8;
  uint32_t Home = hashAddress(Address, ForeignBits);
  ForeignEntry *Entry = nullptr;
  uintptr_t Holder = 0;
  for (uint32_t Probe = 0; Probe < Probes; ++Probe) {
    Entry = &Foreign[(Home + Probe) % (1U << ForeignBits)];
    Holder = __atomic_load_n(&Entry->Address, __ATOMIC_ACQUIRE);
    const auto *Function = __atomic_load_n(&Entry->Function, __ATOMIC_ACQUIRE);
    if (Holder == Address &&
        __atomic_load_n(&Entry->Address, __ATOMIC_RELAXED) == Address)
      return ForeignFunction::of(Function);
    if (!Holder)
      break;
  }

  bool IsOutOfRing = false;
  const FunctionRecord *Function = askPeers(Address, IsOutOfRing);
  if (!IsOutOfRing && Holder != BeingWritten &&
      __atomic_compare_exchange_n(&Entry->Address, &Holder, BeingWritten,
                                  /*weak=*/false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_RELAXED)) {
    __atomic_store_n(&Entry->Function, Function, __ATOMIC_RELEASE);
    __atomic_store_n(&Entry->Address, Address, __ATOMIC_RELEASE);
  }
  ForeignFunction Found = ForeignFunction::of(Function);
  Found.MayVanish = IsOutOfRing;
  return Found;
}

ForeignFunction Targets::findForeign(uintptr_t Address) {
  if (!__atomic_load_n(&SawOther, __ATOMIC_RELAXED))
    __atomic_store_n(&SawOther, true, __ATOMIC_RELAXED);
  if (!__atomic_load_n(&HasPeers, __ATOMIC_RELAXED) || Address <= BeingWritten)
    return {};
  return findInPeers(Address);
}

bool Targets::forgetForeign() {
  __atomic_store_n(&HasPeers, true, __ATOMIC_RELAXED);
  if (!__atomic_exchange_n(&SawOther, false, __ATOMIC_RELAXED))
    return false;
  for (ForeignEntry &Entry : Foreign)
    if (__atomic_load_n(&Entry.Address, __ATOMIC_RELAXED) > BeingWritten)
      __atomic_store_n(&Entry.Address, 0, __ATOMIC_RELAXED);
  return true;
}

} // namespace xpgo::runtime
