//===- Threads.cpp - Which thread has which shard -------------------------===//

#include "Threads.h"

using namespace xpgo::format;

namespace xpgo::runtime {

Shard *&Threads::chainOf(uintptr_t Owner) const {
  return ByOwner[hashAddress(Owner, HashBits)];
}

Shard *Threads::findOwn() const {
  uintptr_t Caller = threadDescriptor();
  Shard *Each = __atomic_load_n(&chainOf(Caller), __ATOMIC_ACQUIRE);
  while (Each && __atomic_load_n(&Each->Owner, __ATOMIC_ACQUIRE) != Caller)
    Each = __atomic_load_n(&Each->NextOfSameHash, __ATOMIC_ACQUIRE);
  return Each;
}

void Threads::chain(Shard &Joining) {
  Shard *&First = chainOf(Joining.Owner);
  __atomic_store_n(&Joining.NextOfSameHash, First, __ATOMIC_RELEASE);
  __atomic_store_n(&First, &Joining, __ATOMIC_RELEASE);
}

void Threads::unchain(const Shard &Leaving) {
  Shard **Link = &chainOf(Leaving.Owner);
  while (*Link != &Leaving)
    Link = &(*Link)->NextOfSameHash;
  __atomic_store_n(Link, Leaving.NextOfSameHash, __ATOMIC_SEQ_CST);
}

void Threads::assignToCaller(Shard &Taken) {
  Watch.learn();
  Taken.Use = Shard::Owned;
  __atomic_store_n(&Taken.Owner, threadDescriptor(), __ATOMIC_RELEASE);
  chain(Taken);
}

/// Null if other threads hold both of the slots that this one may have.
ThreadSlot *Threads::freeSlotFor(const void *ThreadPointer) const {
  const uint32_t Choices[] = {
      FirstThreadSlot,
      hashAddress(reinterpret_cast<uintptr_t>(ThreadPointer), ThreadSlotBits)};
  for (uint32_t Choice : Choices)
    if (!__atomic_load_n(&Slots[Choice].ThreadPointer, __ATOMIC_RELAXED))
      return &Slots[Choice];
  return nullptr;
}

bool Threads::canTakeSlot(const Shard &Own, const void *ThreadPointer) const {
  return ThreadPointer && !Own.Slot && freeSlotFor(ThreadPointer);
}

static uintptr_t exchangeHolder(ThreadSlot *Slot, uintptr_t New) {
  return Slot ? __atomic_exchange_n(&Slot->ThreadPointer, New, __ATOMIC_SEQ_CST)
              : 0;
}

void Threads::takeSlot(Shard &Own, const void *ThreadPointer) const {
  if (!canTakeSlot(Own, ThreadPointer))
    return;
  Own.Slot = freeSlotFor(ThreadPointer);
  Own.Slot->Shard = Own.distances();
  exchangeHolder(Own.Slot, reinterpret_cast<uintptr_t>(ThreadPointer));
}

bool Threads::releaseIfEnded(Shard &Held) {
  if (Held.Use != Shard::Owned || !Watch.hasEnded(Held.Owner))
    return false;
  // A new thread may get the descriptor at any time, and find the shard with no
  // lock. So it is hidden first, and then the question is asked again.
  uintptr_t Holder = exchangeHolder(Held.Slot, 0);
  unchain(Held);
  if (!Watch.hasEnded(Held.Owner)) {
    exchangeHolder(Held.Slot, Holder);
    chain(Held);
    return false;
  }
  __atomic_store_n(&Held.Owner, 0, __ATOMIC_RELEASE);
  Held.Slot = nullptr;
  Held.Use = Shard::Idle;
  return true;
}

Shard *Threads::findIdle() {
  Shard *Found =
      Shards.find([](Shard &Each) { return Each.Use == Shard::Idle; });
  constexpr unsigned MaxQuestions = 64;
  Shard *First = Shards.begin().Current, *Start = NextToAsk ? NextToAsk : First;
  Shard *Each = Start;
  for (unsigned Asked = 0; Each && !Found && Asked < MaxQuestions; ++Asked) {
    // The next search starts here again: brief threads tend to share a shard.
    NextToAsk = Each;
    Found = releaseIfEnded(*Each) ? Each : nullptr;
    Each = Each->Next ? Each->Next : First;
    Each = Each == Start ? nullptr : Each;
  }
  return Found;
}

void Threads::survey(bool IsCallerRunning) {
  for (Shard &Each : Shards) {
    releaseIfEnded(Each);
    if (Each.Use == Shard::Owned)
      Each.IsRunning = IsCallerRunning || Each.Owner != threadDescriptor();
    else if (Each.Use == Shard::Shared)
      Each.IsRunning = IsCallerRunning || !isOnlyThread();
    else
      Each.IsRunning = false;
  }
}

void Threads::leaveToParent() {
  for (Shard *&First : ByOwner)
    if (First)
      First = nullptr;
  for (Shard &Each : Shards) {
    exchangeHolder(Each.Slot, 0);
    Each.Slot = nullptr;
    if (Each.Use != Shard::Shared)
      Each.Use = Each.Use == Shard::Owned ? Shard::Inherited : Shard::Vacant;
  }
}

Shard *Threads::keepOnlyCaller() {
  Shard *Own = nullptr;
  for (Shard &Each : Shards) {
    if (Each.Use != Shard::Inherited)
      continue;
    Each.Use = Shard::Vacant;
    if (Each.Owner == threadDescriptor())
      Own = &Each;
    Each.Owner = 0;
  }
  if (Own)
    assignToCaller(*Own);
  return Own;
}

} // namespace xpgo::runtime
