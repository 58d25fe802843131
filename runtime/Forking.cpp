//===- Forking.cpp - Stand still for a fork, and start over in its child --===//
//
// A child should not inherit half of another thread's work, so threads wait
// while a fork is pending. They cannot wait for ever: other fork handlers run
// meanwhile, and may be waiting for them. So the child must also cope with work
// that was cut short, and with threads that start before its handler has run.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include <unistd.h>

namespace xpgo::runtime {

bool PendingFork::holdsUp(Patience Limit, unsigned Pauses) {
  if (!exists() || isCaller(Thread))
    return false;
  if (Pauses >= Limit)
    __atomic_store_n(&IsOverdue, true, __ATOMIC_RELAXED);
  return Pauses < Limit &&
         (Limit == Long || !__atomic_load_n(&IsOverdue, __ATOMIC_RELAXED));
}

bool PendingFork::isInChild() const {
  // The child of a vfork has another ID too, but it shares this memory.
  return exists() && getpid() != Process &&
         (isCaller(Thread) || threadId() != getpid());
}

void Runtime::lock(PendingFork::Patience Limit) {
  for (unsigned Pauses = 0; !Mutex.isHeldByCaller(); ++Pauses) {
    if (!Fork.holdsUp(Limit, Pauses)) {
      if (Fork.isInChild())
        restartInChild();
      Mutex.acquire();
      if (!Fork.holdsUp(Limit, Pauses))
        return;
      Mutex.release();
    }
    letOthersRun();
  }
  Mutex.acquire();
}

void Runtime::watchForForks() {
  auto Prepare = [] {
    Exclusive Held(*Instance, PendingFork::Short);
    PendingFork &Fork = Instance->Fork;
    Fork.Thread = pthread_self();
    Fork.Process = getpid();
    Fork.IsOverdue = Fork.IsRestarted = false;
    __atomic_add_fetch(&Fork.Count, 1, __ATOMIC_RELEASE);
  };
  auto InParent = [] {
    __atomic_sub_fetch(&Instance->Fork.Count, 1, __ATOMIC_RELEASE);
  };
  auto InChild = [] {
    Undisturbed Quiet;
    Instance->Fork.Thread = pthread_self();
    Instance->restartInChild();
    Exclusive Held(*Instance);
    Instance->LibraryKey.afterFork();
  };
  pthread_atfork(Prepare, InParent, InChild);
}

void Runtime::restartInChild() {
  if (__atomic_exchange_n(&Fork.IsRestarted, true, __ATOMIC_ACQUIRE)) {
    while (Fork.exists())
      letOthersRun();
    return;
  }
  if (Mutex.isHeld())
    abandonCopies();
  Mutex.reset();
  Mutex.acquire();
  __xpgo_peer.Working = {};
  __xpgo_peer.Walkers = {};
  __atomic_store_n(&Fork.Count, 0, __ATOMIC_RELEASE);
  leaveCountsToParent();
  Mutex.release();
}

/// One of them may be half freed, so none can be.
void Runtime::abandonCopies() {
  Unsaved = Saved = {};
  SectionsBaseline = {};
  for (Shard &Each : Shards)
    Each.Baseline = {};
}

/// The frames that came along hold their shards' addresses, so new shards go at
/// the same ones.
void Runtime::leaveCountsToParent() {
  Exclusive Held(*this);
  File.afterFork();
  Unsaved.destroy();
  Saved.destroy();
  collectSections(nullptr);

  Shard *Own = Owners.keepOnly(Fork.Thread);
  for (Shard &Each : Shards) {
    Each.Annex = Each.AnnexOf = nullptr;
    if (Each.Use == Shard::Retired) {
      Each.collect(nullptr);
      Each.clearCallCaches();
    } else if (&Each == Own || &Each == SharedShard) {
      Each.ThreadId = getpid();
      if (!fileForShards() || !Each.moveToFile(File))
        Each.replaceWithEmpty();
    } else {
      // The mapping would keep the parent's lock. A fibre may still point here,
      // or a thread that an earlier handler started on its thread's stack.
      Each.orphan();
    }
  }
}

} // namespace xpgo::runtime
