//===- Threads.cpp - Which thread has which shard -------------------------===//

#include "Threads.h"

using namespace xpgo::format;

namespace xpgo::runtime {

ThreadSlot __xpgo_thread_slots[FirstThreadSlot + 1];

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

void Threads::start(void (*OnExit)(void *)) {
  HasKey = pthread_key_create(&Key, OnExit) == 0;
}

void Threads::stop() {
  if (!HasKey)
    return;
  __atomic_store_n(&HasKey, false, __ATOMIC_RELAXED);
  pthread_key_delete(Key);
}

void Threads::watchForExit(Shard &Own) const {
  if (__atomic_load_n(&HasKey, __ATOMIC_RELAXED))
    pthread_setspecific(Key, &Own);
}

static bool belongsToCaller(const Shard &Candidate) {
  return (Candidate.Use == Shard::Running || Candidate.Use == Shard::Exiting) &&
         pthread_equal(Candidate.Thread, pthread_self());
}

Shard *Threads::findOwn() const {
  for (Shard &Candidate : Shards)
    if (belongsToCaller(Candidate))
      return &Candidate;
  return nullptr;
}

static bool isUnused(const Shard &Candidate) {
  return Candidate.Use == Shard::Idle || (Candidate.Use == Shard::Exiting &&
                                          !threadIsAlive(Candidate.ThreadId));
}

bool Threads::isQuiet(const Shard &Candidate) {
  return belongsToCaller(Candidate) || isUnused(Candidate);
}

Shard *Threads::findIdle(bool InFile) const {
  for (Shard &Candidate : Shards)
    if (Candidate.IsInFile == InFile && isUnused(Candidate))
      return &Candidate;
  return nullptr;
}

bool Threads::assign(Shard &Taken) {
  pid_t Caller = threadId();
  if (belongsToCaller(Taken) && Taken.ThreadId == Caller)
    return false;
  Taken.Use = Shard::Running;
  Taken.Thread = pthread_self();
  Taken.ThreadId = Caller;
  Taken.ThreadLocalCopy = nullptr;
  Taken.NumRetired = 0;
  return true;
}

bool Threads::canRemember(const Shard &Own, const Distances *Copy,
                          const void *ThreadPointer) {
  // Nothing would clear the slot of a thread whose destructor has run.
  return Copy || (ThreadPointer && Own.Use == Shard::Running && !Own.Slot &&
                  freeSlotFor(ThreadPointer));
}

static void store(Distances &To, const Distances &From) {
  for (unsigned Part = 0; Part < NumRegions; ++Part)
    __atomic_store_n(&To.To[Part], From.To[Part], __ATOMIC_RELAXED);
}

void Threads::remember(Shard &Own, Distances *Copy, const void *ThreadPointer) {
  if (Copy) {
    Own.ThreadLocalCopy = Copy;
    store(*Copy, Own.Distances);
  } else if (canRemember(Own, nullptr, ThreadPointer)) {
    Own.Slot = freeSlotFor(ThreadPointer);
    store(Own.Slot->Shard, Own.Distances);
    __atomic_store_n(&Own.Slot->ThreadPointer,
                     reinterpret_cast<uintptr_t>(ThreadPointer),
                     __ATOMIC_RELAXED);
  }
}

void Threads::publish(const Shard &Changed) {
  if (Changed.Use == Shard::Shared)
    store(__xpgo_shared_distances, Changed.Distances);
  if (Changed.Slot)
    store(Changed.Slot->Shard, Changed.Distances);
  if (Changed.ThreadLocalCopy && threadIsAlive(Changed.ThreadId))
    store(*Changed.ThreadLocalCopy, Changed.Distances);
}

void Threads::forget(Shard &Lost) {
  if (Lost.Slot)
    __atomic_store_n(&Lost.Slot->ThreadPointer, 0, __ATOMIC_RELAXED);
  Lost.Slot = nullptr;
  Lost.ThreadLocalCopy = nullptr;
}

void Threads::noteExit(Shard &Own) {
  forget(Own);
  Own.Use = Shard::Exiting;
  Own.ThreadId = threadId();
}

} // namespace xpgo::runtime
