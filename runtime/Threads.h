//===- Threads.h - Which thread has which shard ---------------------------===//
//
// A thread may run instrumented code after its last destructor: the program's
// own free(), for one. So a destructor only marks the shard. It is handed on
// once the kernel no longer knows the thread, or when a new thread turns up
// with the same pthread_t.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_THREADS_H
#define XPGO_RUNTIME_THREADS_H

#include "Shard.h"

namespace xpgo::runtime {

extern "C" {
extern format::ThreadSlot __xpgo_thread_slots[format::FirstThreadSlot + 1];
}

class Threads {
public:
  explicit Threads(ShardList &Shards) : Shards(Shards) {}

  // These five need no lock.

  /// Null if the thread is new, and now and then for no reason.
  Shard *current(const format::ThreadShard *Copy) const;
  /// False only if findOwn() would find nothing.
  bool mayOwnShard() const { return firstCandidate() != nullptr; }
  /// It makes no system call, since a loop may ask in every round.
  bool mayBeRecalled() const;
  /// Whether remember() would save the thread from asking again.
  bool canRemember(const Shard &Own, const format::ThreadShard *Copy,
                   const void *ThreadPointer) const;
  bool hasSlots() const { return __atomic_load_n(&HasSlots, __ATOMIC_RELAXED); }

  /// The calling thread's shard, or that of an ended thread that it replaces.
  Shard *findOwn() const;
  /// A shard that no thread is using, in the file or not.
  Shard *findIdle(bool InFile, const ShardLayout &Kind) const;
  static bool isUnused(const Shard &Candidate);
  /// Whether no other thread can be writing to \p Candidate.
  static bool isQuiet(const Shard &Candidate);

  /// Returns whether the thread is new to \p Taken.
  bool assign(Shard &Taken);
  void remember(Shard &Own, format::ThreadShard *Copy,
                const void *ThreadPointer) const;
  /// From now on, each function of a library asks the runtime for its shard.
  void withdrawSlots();
  /// Makes the thread's checks for its shard fail, and so call the runtime.
  /// What it has found before stays valid.
  static void recall(Shard &Owned);
  void endRecall(Shard &Owned) const;
  static void noteExit(Shard &Own);
  /// In the child of a fork. Until it is known which thread came along, every
  /// shard is taken to be that of a live thread that is ending.
  void forgetAll();
  /// Frees the others for new threads. Returns the caller's shard.
  Shard *keepOnlyCaller();

private:
  static constexpr uint32_t HashBits = 8;
  static uint32_t hashOf(pthread_t Thread);
  Shard *firstCandidate() const;
  void chain(Shard &Joining);
  void unchain(const Shard &Leaving);

  ShardList &Shards;
  Shard *ByThread[1 << HashBits] = {};
  bool HasSlots = true;
};

} // namespace xpgo::runtime

#endif
