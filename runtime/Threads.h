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
/// Linked only if some object has atomic or relaxed counters.
XPGO_OPTIONAL extern format::Distances __xpgo_shared_distances;
}

class Threads {
public:
  explicit Threads(ShardList &Shards) : Shards(Shards) {}

  /// \p OnExit is given the shard of a thread that is ending.
  void start(void (*OnExit)(void *));
  /// Before the library is unloaded, so that no destructor dangles.
  void stop();

  // These three need no lock.

  /// Null if the thread is new or ending.
  Shard *current() const {
    return __atomic_load_n(&HasKey, __ATOMIC_RELAXED)
               ? static_cast<Shard *>(pthread_getspecific(Key))
               : nullptr;
  }
  /// Whether remember() would save the thread from asking again.
  static bool canRemember(const Shard &Own, const format::Distances *Copy,
                          const void *ThreadPointer);
  /// It may call malloc, so the lock must not be held.
  void watchForExit(Shard &Own) const;

  /// The calling thread's shard, or that of an ended thread that it replaces.
  Shard *findOwn() const;
  /// A shard that no thread is using, in the file or not.
  Shard *findIdle(bool InFile) const;
  /// Whether no other thread can be writing to \p Candidate.
  static bool isQuiet(const Shard &Candidate);

  /// Returns whether the thread is new to \p Taken.
  static bool assign(Shard &Taken);
  static void remember(Shard &Own, format::Distances *Copy,
                       const void *ThreadPointer);
  /// Tells the shard's users of its Distances.
  static void publish(const Shard &Changed);
  static void noteExit(Shard &Own);
  /// In the child of a fork, for a thread that did not come along.
  static void forget(Shard &Lost);

private:
  ShardList &Shards;
  pthread_key_t Key = {};
  bool HasKey = false;
};

} // namespace xpgo::runtime

#endif
