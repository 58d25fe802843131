//===- Threads.h - Which thread has which shard ---------------------------===//
//
// A shard belongs to a thread's descriptor. A later thread that libc gives the
// same descriptor simply has it too, and otherwise it is handed on once the
// descriptor has no thread.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_THREADS_H
#define XPGO_RUNTIME_PROCESS_THREADS_H

#include "../Platform/Thread.h"
#include "ShardList.h"

namespace xpgo::runtime {

class Threads {
public:
  /// \p Slots is the table in which position-independent code looks.
  Threads(ShardList &Shards, ThreadWatch &Watch, format::ThreadSlot *Slots)
      : Shards(Shards), Watch(Watch), Slots(Slots) {}

  // These two need no lock.

  /// The calling thread's shard. Without the lock it may miss one that another
  /// thread is moving in its chain.
  Shard *findOwn() const;
  /// Whether takeSlot() would save the thread from asking again.
  bool canTakeSlot(Shard &Own, const void *ThreadPointer) const;

  void assignToCaller(Shard &Taken);
  void takeSlot(Shard &Own, const void *ThreadPointer) const;
  /// A shard whose thread has ended. It looks at only so many, since each takes
  /// a system call.
  Shard *findIdle();
  /// Finds all that have ended, and tells each shard whether it is running.
  void survey(bool IsCallerRunning);

  /// In the child of a fork, before it is known which thread came along.
  void leaveToParent();
  /// Returns the caller's shard, if it had one, and frees the others.
  Shard *keepOnlyCaller();

private:
  static constexpr uint32_t HashBits = 8;
  Shard *&chainOf(uintptr_t Owner) const;
  void chain(Shard &Joining);
  void unchain(Shard &Leaving);
  format::ThreadSlot *freeSlotFor(const void *ThreadPointer) const;
  bool releaseIfEnded(Shard &Held);

  ShardList &Shards;
  ThreadWatch &Watch;
  format::ThreadSlot *Slots;
  Shard *NextToAsk = nullptr;
  mutable Shard *ByOwner[1 << HashBits] = {};
};

} // namespace xpgo::runtime

#endif
