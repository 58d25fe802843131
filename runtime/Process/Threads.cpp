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
  while (Each &&
         __atomic_load_n(&Each->link().Owner, __ATOMIC_ACQUIRE) != Caller)
    Each = __atomic_load_n(&Each->link().NextOfSameHash, __ATOMIC_ACQUIRE);
  return Each;
}

void Threads::chain(Shard &Joining) {
  Shard *&First = chainOf(Joining.link().Owner);
  __atomic_store_n(&Joining.link().NextOfSameHash, First, __ATOMIC_RELEASE);
  __atomic_store_n(&First, &Joining, __ATOMIC_RELEASE);
}

void Threads::unchain(Shard &Leaving) {
  Shard **Link = &chainOf(Leaving.link().Owner);
  while (*Link != &Leaving)
    Link = &(*Link)->link().NextOfSameHash;
  __atomic_store_n(Link, Leaving.link().NextOfSameHash, __ATOMIC_SEQ_CST);
}

void Threads::assignToCaller(Shard &Taken) {
  Watch.learn();
  Taken.assign();
  __atomic_store_n(&Taken.link().Owner, threadDescriptor(), __ATOMIC_RELEASE);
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

bool Threads::canTakeSlot(Shard &Own, const void *ThreadPointer) const {
  return ThreadPointer && !Own.link().Slot && freeSlotFor(ThreadPointer);
}

static uintptr_t exchangeHolder(ThreadSlot *Slot, uintptr_t New) {
  return Slot ? __atomic_exchange_n(&Slot->ThreadPointer, New, __ATOMIC_SEQ_CST)
              : 0;
}

void Threads::takeSlot(Shard &Own, const void *ThreadPointer) const {
  if (!canTakeSlot(Own, ThreadPointer))
    return;
  Own.link().Slot = freeSlotFor(ThreadPointer);
  Own.link().Slot->Shard = Own.distances();
  exchangeHolder(Own.link().Slot, reinterpret_cast<uintptr_t>(ThreadPointer));
}

bool Threads::releaseIfEnded(Shard &Held) {
  if (Held.use() != Shard::Owned || !Watch.hasEnded(Held.link().Owner))
    return false;
  // A new thread may get the descriptor at any time, and find the shard with no
  // lock. So it is hidden first, and then the question is asked again.
  uintptr_t Holder = exchangeHolder(Held.link().Slot, 0);
  unchain(Held);
  if (!Watch.hasEnded(Held.link().Owner)) {
    exchangeHolder(Held.link().Slot, Holder);
    chain(Held);
    return false;
  }
  __atomic_store_n(&Held.link().Owner, 0, __ATOMIC_RELEASE);
  Held.link().Slot = nullptr;
  Held.keepIdle();
  return true;
}

Shard *Threads::findIdle() {
  Shard *Found =
      Shards.find([](Shard &Each) { return Each.use() == Shard::Idle; });
  constexpr unsigned MaxQuestions = 64;
  Shard *First = Shards.begin().Current, *Start = NextToAsk ? NextToAsk : First;
  Shard *Each = Start;
  for (unsigned Asked = 0; Each && !Found && Asked < MaxQuestions; ++Asked) {
    // The next search starts here again: brief threads tend to share a shard.
    NextToAsk = Each;
    Found = releaseIfEnded(*Each) ? Each : nullptr;
    Each = Each->next() ? Each->next() : First;
    Each = Each == Start ? nullptr : Each;
  }
  return Found;
}

void Threads::survey(bool IsCallerRunning) {
  for (Shard &Each : Shards) {
    releaseIfEnded(Each);
    if (Each.use() == Shard::Owned)
      Each.noteRunning(IsCallerRunning ||
                       Each.link().Owner != threadDescriptor());
    else
      Each.noteRunning(Each.use() == Shard::Shared &&
                       (IsCallerRunning || !isOnlyThread()));
  }
}

void Threads::leaveToParent() {
  for (Shard *&First : ByOwner)
    if (First)
      First = nullptr;
  for (Shard &Each : Shards) {
    exchangeHolder(Each.link().Slot, 0);
    Each.link().Slot = nullptr;
    Each.leaveToParent();
  }
}

Shard *Threads::keepOnlyCaller() {
  Shard *Own = nullptr;
  for (Shard &Each : Shards) {
    if (Each.use() != Shard::Inherited)
      continue;
    Each.disown();
    if (Each.link().Owner == threadDescriptor())
      Own = &Each;
    Each.link().Owner = 0;
  }
  if (Own)
    assignToCaller(*Own);
  return Own;
}

} // namespace xpgo::runtime
