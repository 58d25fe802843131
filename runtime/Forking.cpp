//===- Forking.cpp - Start over in the child of a fork --------------------===//
//
// Nothing runs in the parent. A lock held across a fork would deadlock with
// other handlers that wait for threads, and dlclose can unmap a handler while
// it runs. So the child mends whatever another thread had half done.
//
// The first handler to run serves every runtime in the process. Handlers that
// come before it may already have started threads.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include <unistd.h>

extern "C" XPGO_OPTIONAL int __register_atfork(void (*Prepare)(),
                                               void (*InParent)(),
                                               void (*InChild)(), void *Binary);

namespace xpgo::runtime {

void Runtime::watchForForks() const {
  auto InChild = [] {
    Undisturbed Quiet;
    if (Instance->ResumedByPeerIn != getpid()) {
      Instance->resumeInChild();
      anyPeer([](const Peer &Other) {
        Other.ResumeInChild();
        return false;
      });
    }
    Instance->ResumedByPeerIn = 0;
  };
  // glibc withdraws a binary's handlers before its last destructors have run.
  if (&__register_atfork && Layout.records().binary().IsProgram)
    __register_atfork(nullptr, nullptr, InChild, nullptr);
  else
    pthread_atfork(nullptr, nullptr, InChild);
}

bool Runtime::isInNewProcess() const {
  return __atomic_load_n(&Process, __ATOMIC_ACQUIRE) != getpid();
}

/// A child's first thread could as well be a vfork's, which shares this memory.
static bool isFirstThread() { return threadId() == getpid(); }

bool Runtime::isLockLeftHeld() {
  return Mutex.isHeld() && isInNewProcess() && isFirstThread();
}

void Runtime::lock() {
  if (isInNewProcess() && !isFirstThread()) {
    __atomic_store_n(&IsRestartedEarly, true, __ATOMIC_SEQ_CST);
    restart();
  }
  Mutex.acquire();
}

/// Once in each process, by whichever thread comes first.
void Runtime::restart() {
  if (__atomic_exchange_n(&Restarting, getpid(), __ATOMIC_SEQ_CST) ==
      getpid()) {
    while (isInNewProcess())
      letOthersRun();
    return;
  }
  if (Mutex.isHeld())
    mendInterruptedWork();
  Mutex.reset();
  Mutex.acquire();
  __xpgo_peer.Working = {};
  __xpgo_peer.Walkers = {};
  __atomic_store_n(&Process, getpid(), __ATOMIC_RELEASE);
  leaveCountsToParent();
  Mutex.release();
}

void Runtime::mendInterruptedWork() {
  ShardFile::closeInherited();
  Renewal.finish();
  // One of these may be half freed, so none can be.
  Unsaved = Saved = {};
  SectionsBaseline = {};
  for (Shard &Each : Shards)
    Each.Baseline = {};
}

void Runtime::leaveCountsToParent() {
  Exclusive Held(*this);
  File.afterFork();
  Unsaved.destroy();
  Saved.destroy();
  collectSections(nullptr);
  // The mappings would keep the parent's locks. Frames hold their addresses.
  for (Shard &Each : Shards)
    Each.orphan();
  Owners.forgetAll();
  if (SharedShard)
    adopt(*SharedShard);
}

/// In the thread that forked.
void Runtime::resumeInChild() {
  // In a new PID namespace, a child can have its parent's ID.
  if (!isInNewProcess() &&
      !__atomic_load_n(&IsRestartedEarly, __ATOMIC_SEQ_CST))
    Process = Restarting = 0;
  restart();
  Exclusive Held(*this);
  IsRestartedEarly = false;
  LibraryKey.afterFork();
  if (Shard *Own = Owners.keepOnlyCaller())
    adopt(*Own);
}

void Runtime::adopt(Shard &Orphan) {
  if (!Orphan.IsOrphan)
    return;
  bool Collected = Orphan.collect(&Unsaved);
  Orphan.revive();
  if (Collected && fileForShards() && Orphan.moveToFile(File))
    depositUnsaved();
}

} // namespace xpgo::runtime
