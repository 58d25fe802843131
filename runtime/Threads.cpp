//===- Threads.cpp - Which thread has which shard -------------------------===//

#include "Threads.h"
#include <unistd.h>

extern "C" XPGO_OPTIONAL char __libc_single_threaded;

using namespace xpgo::format;

namespace xpgo::runtime {

ThreadSlot __xpgo_thread_slots[FirstThreadSlot + 1];

extern "C" {
/// Loops read it in every round, so it shares its cache line with nothing.
struct alignas(256) {
  uint32_t IsSet;
} __xpgo_is_any_recalled;
}

/// Null if other threads hold both of the slots that this one may have.
static ThreadSlot *freeSlotFor(const void *ThreadPointer) {
  const uint32_t Choices[] = {
      FirstThreadSlot,
      hashAddress(reinterpret_cast<uintptr_t>(ThreadPointer), ThreadSlotBits)};
  for (uint32_t Choice : Choices)
    if (!__atomic_load_n(&__xpgo_thread_slots[Choice].ThreadPointer,
                         __ATOMIC_RELAXED))
      return &__xpgo_thread_slots[Choice];
  return nullptr;
}

uint32_t Threads::hashOf(pthread_t Thread) {
  return hashAddress(addressOf(Thread), HashBits);
}

Shard *Threads::firstCandidate() const {
  return __atomic_load_n(&ByThread[hashOf(pthread_self())], __ATOMIC_ACQUIRE);
}

void Threads::chain(Shard &Joining) {
  Shard *&First = ByThread[hashOf(Joining.Thread)];
  __atomic_store_n(&Joining.NextOfSameHash, First, __ATOMIC_RELEASE);
  __atomic_store_n(&First, &Joining, __ATOMIC_RELEASE);
}

void Threads::unchain(const Shard &Leaving) {
  Shard **Link = &ByThread[hashOf(Leaving.Thread)];
  while (*Link && *Link != &Leaving)
    Link = &(*Link)->NextOfSameHash;
  if (*Link)
    __atomic_store_n(Link, Leaving.NextOfSameHash, __ATOMIC_RELEASE);
}

static bool leadsTo(const ThreadShard *Copy, const Shard &Candidate) {
  return Copy && Copy->Shard.To[Counters] == Candidate.Distances.To[Counters];
}

/// A new thread with an ended one's pthread_t has another ID, and a blank copy.
static bool isCurrent(const Shard &Candidate, const ThreadShard *Copy) {
  Shard::UseKind Use = __atomic_load_n(&Candidate.Use, __ATOMIC_ACQUIRE);
  return isCaller(Candidate.Thread) &&
         (Use == Shard::Running ||
          (Use == Shard::Exiting && !Candidate.IsOrphan &&
           (leadsTo(Copy, Candidate) || Candidate.ThreadId == threadId())));
}

Shard *Threads::current(const ThreadShard *Copy) const {
  Shard *Each = firstCandidate();
  while (Each && !isCurrent(*Each, Copy))
    Each = __atomic_load_n(&Each->NextOfSameHash, __ATOMIC_ACQUIRE);
  return Each;
}

bool Threads::mayBeRecalled() const {
  Shard *Each = firstCandidate();
  while (Each && !(isCaller(Each->Thread) && Each->isRecalled()))
    Each = __atomic_load_n(&Each->NextOfSameHash, __ATOMIC_ACQUIRE);
  return Each != nullptr;
}

static bool hasThread(const Shard &Candidate) {
  return Candidate.Use == Shard::Running || Candidate.Use == Shard::Exiting;
}

static bool belongsToCaller(const Shard &Candidate) {
  return hasThread(Candidate) && isCaller(Candidate.Thread);
}

Shard *Threads::findOwn() const {
  Shard *Each = firstCandidate();
  while (Each && !belongsToCaller(*Each))
    Each = Each->NextOfSameHash;
  return Each;
}

bool Threads::isUnused(const Shard &Candidate) {
  const Shard &Held = Candidate.holder();
  return Held.Use == Shard::Idle ||
         (Held.Use == Shard::Exiting &&
          (!Held.ThreadId || !threadIsAlive(Held.ThreadId)));
}

bool Threads::isQuiet(const Shard &Candidate) {
  const Shard &Held = Candidate.holder();
  if (Held.Use == Shard::Shared)
    return &__libc_single_threaded && __libc_single_threaded;
  return belongsToCaller(Held) || isUnused(Held);
}

Shard *Threads::findIdle(bool InFile, const ShardLayout &Kind) const {
  for (Shard &Candidate : Shards)
    if (Candidate.IsInFile == InFile && Candidate.Layout == &Kind &&
        !Candidate.AnnexOf && isUnused(Candidate))
      return &Candidate;
  return nullptr;
}

bool Threads::assign(Shard &Taken) {
  pid_t Caller = threadId();
  if (belongsToCaller(Taken) && Taken.ThreadId == Caller && !Taken.IsOrphan)
    return false;
  if (!belongsToCaller(Taken)) {
    unchain(Taken);
    __atomic_store_n(&Taken.Thread, pthread_self(), __ATOMIC_RELAXED);
    chain(Taken);
  }
  // After Thread, or a new thread with the old pthread_t would claim it too.
  __atomic_store_n(&Taken.Use, Shard::Running, __ATOMIC_RELEASE);
  Taken.ThreadId = Caller;
  Taken.ThreadLocalCopy = nullptr;
  return true;
}

bool Threads::canRemember(const Shard &Own, const ThreadShard *Copy,
                          const void *ThreadPointer) const {
  // An ending thread asks each time. Nothing would clear its slot, and its
  // storage may go at any time, so no recall could reach that.
  if (Own.Use != Shard::Running)
    return Copy && !leadsTo(Copy, Own);
  return Copy || (ThreadPointer && !Own.Slot && hasSlots() &&
                  freeSlotFor(ThreadPointer));
}

void Threads::remember(Shard &Own, ThreadShard *Copy,
                       const void *ThreadPointer) const {
  if (Copy && Own.Use != Shard::Running) {
    *Copy = {Own.Distances, 0};
  } else if (Copy) {
    Own.ThreadLocalCopy = Copy;
    *Copy = {Own.Distances, Own.Distances.To[Counters]};
  } else if (canRemember(Own, nullptr, ThreadPointer)) {
    Own.Slot = freeSlotFor(ThreadPointer);
    Own.Slot->Shard = Own.Distances;
    __atomic_store_n(&Own.Slot->ThreadPointer,
                     reinterpret_cast<uintptr_t>(ThreadPointer),
                     __ATOMIC_RELAXED);
  }
}

static void divert(const Shard &Owned, bool IsDiverted) {
  // Live frames still read the slot, so no other thread may get it.
  if (ThreadSlot *Slot = Owned.Slot)
    __atomic_store_n(&Slot->ThreadPointer,
                     (Slot->ThreadPointer & ~uintptr_t{1}) | IsDiverted,
                     __ATOMIC_RELAXED);
  if (Owned.ThreadLocalCopy && threadIsAlive(Owned.ThreadId))
    __atomic_store_n(&Owned.ThreadLocalCopy->Checked,
                     IsDiverted ? 0 : Owned.Distances.To[Counters],
                     __ATOMIC_RELAXED);
}

void Threads::recall(Shard &Owned) {
  __atomic_store_n(&Owned.IsRecalled, true, __ATOMIC_SEQ_CST);
  divert(Owned, true);
  __atomic_store_n(&__xpgo_is_any_recalled.IsSet, 1, __ATOMIC_RELEASE);
}

void Threads::endRecall(Shard &Owned) const {
  divert(Owned, false);
  __atomic_store_n(&Owned.IsRecalled, false, __ATOMIC_RELAXED);
  if (!__xpgo_is_any_recalled.IsSet)
    return;
  for (const Shard &Each : Shards)
    if (Each.IsRecalled && !isUnused(Each))
      return;
  __atomic_store_n(&__xpgo_is_any_recalled.IsSet, 0, __ATOMIC_RELAXED);
}

static void dropSlot(Shard &Lost) {
  if (Lost.Slot)
    __atomic_store_n(&Lost.Slot->ThreadPointer, 0, __ATOMIC_RELAXED);
  Lost.Slot = nullptr;
}

void Threads::withdrawSlots() {
  __atomic_store_n(&HasSlots, false, __ATOMIC_RELAXED);
  for (Shard &Each : Shards)
    dropSlot(Each);
}

void Threads::noteExit(Shard &Own) {
  dropSlot(Own);
  divert(Own, true);
  Own.ThreadLocalCopy = nullptr;
  Own.Use = Shard::Exiting;
  Own.ThreadId = threadId();
}

void Threads::forgetAll() {
  for (Shard *&First : ByThread)
    First = nullptr;
  pid_t FirstThread = getpid();
  for (Shard &Each : Shards) {
    if (!hasThread(Each))
      continue;
    dropSlot(Each);
    Each.Use = Shard::Exiting;
    Each.ThreadId = FirstThread;
    chain(Each);
  }
}

Shard *Threads::keepOnlyCaller() {
  Shard *Own = findOwn();
  pid_t Caller = threadId();
  for (Shard &Each : Shards) {
    if (&Each != Own && Each.ThreadId == Caller) {
      Each.ThreadId = 0;
      Each.ThreadLocalCopy = nullptr;
    }
  }
  if (Own) {
    Own->Use = Shard::Running;
    Own->ThreadId = Caller;
  }
  return Own;
}

} // namespace xpgo::runtime
