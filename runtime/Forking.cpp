//===- Forking.cpp - Start over in the child of a fork --------------------===//
//
// Nothing runs in the parent. A lock held across a fork would deadlock with
// other handlers that wait for threads, and dlclose can unmap a handler while
// it runs. So the child mends whatever another thread had half done.
//
// The first handler to run serves every runtime in the process. Others may come
// before it and start threads, and after a raw clone none comes at all. So it
// takes two steps, each also made by whoever first needs the runtime's lock:
//
// 1. Any thread restarts: it frees the lock and disowns the parent's counts.
// 2. The thread that forked resumes. Only it can safely replace the mappings,
//    since it may be counting in one.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" XPGO_OPTIONAL int __register_atfork(void (*Prepare)(),
                                               void (*InParent)(),
                                               void (*InChild)(), void *Binary);
extern "C" void __cxa_finalize(void *Binary);

namespace xpgo::runtime {

ForkSteps *ForkSteps::create() {
  auto *Steps = allocate<ForkSteps>();
  if (!Steps)
    return nullptr;
  constexpr int WipeOnFork = 18;
  madvise(Steps, sizeof(*Steps), WipeOnFork);
  pid_t Process = getpid();
  *Steps = {Process, Process, Process, /*IsUnwiped=*/true};
  return Steps;
}

void Runtime::watchForForks() {
  auto InChild = [] {
    Undisturbed Quiet;
    if (Instance->resume())
      forEachPeer([](const Peer &Other) { Other.ResumeInChild(); });
  };
  // glibc withdraws a binary's own handlers before its last destructors have
  // run, so this one is registered as that of another.
  if (&__register_atfork)
    __register_atfork(nullptr, nullptr, InChild, this);
  else
    pthread_atfork(nullptr, nullptr, InChild);
  // The program's libc knows nothing of another's handlers.
  if (!Layout.records().binary().HasProgramsLibc)
    lookForForksOnEntry();
}

void Runtime::lookForForksOnEntry() {
  Exclusive Held(*this);
  Owners.withdrawSlots();
}

/// A library may be unloaded after its destructors, and so can keep no handler.
void Runtime::stopWatchingForForks() {
  lookForForksOnEntry();
  if (&__register_atfork)
    __cxa_finalize(this);
}

static bool isAt(const pid_t &Step, pid_t Process) {
  return __atomic_load_n(&Step, __ATOMIC_ACQUIRE) == Process;
}

/// Not getpid(), which the program may have replaced with instrumented code.
bool Runtime::isUnsettledChild() const {
  return IsEmulated
             ? !isAt(Fork->Resumed, static_cast<pid_t>(syscall(SYS_getpid)))
             : !Fork->IsUnwiped;
}

/// A child's first thread could as well be a vfork's.
bool Runtime::mayBeVforked(pid_t Process) const {
  return !IsEmulated && Fork->IsUnwiped && !isAt(Fork->Restarted, Process) &&
         threadId() == Process;
}

bool Runtime::isLockLeftHeld() {
  return Mutex.isHeld() && mayBeVforked(getpid());
}

void Runtime::lock() {
  pid_t Process = getpid();
  bool IsSettled =
      isAt(Fork->Restarted, Process) && isAt(Fork->Resumed, Process);
  if (!IsSettled && !mayBeVforked(Process)) {
    if (threadId() == Process)
      resume();
    else
      restart();
  }
  Mutex.acquire();
}

void Runtime::restart() {
  pid_t Process = getpid();
  if (__atomic_exchange_n(&Fork->Claimed, Process, __ATOMIC_ACQ_REL) ==
      Process) {
    while (!isAt(Fork->Restarted, Process))
      letOthersRun();
    return;
  }
  if (Mutex.isHeld())
    mendInterruptedWork();
  Mutex.reset();
  Mutex.acquire();
  __xpgo_peer.Working = {};
  __xpgo_peer.Walkers = {};
  __xpgo_peer.NumMappedShards = 0;
  Fork->IsUnwiped = true;
  __atomic_store_n(&Fork->Restarted, Process, __ATOMIC_RELEASE);
  leaveCountsToParent();
  Mutex.release();
}

void Runtime::mendInterruptedWork() {
  ShardFile::closeInherited();
  Renewal.finish();
  pauseEvictions(false);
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
  for (Shard &Each : Shards)
    Each.orphan();
  Owners.forgetAll();
  if (SharedShard)
    bringToFile(*SharedShard);
}

/// Returns false if it has been done.
bool Runtime::resume() {
  pid_t Process = getpid();
  if (__atomic_exchange_n(&Fork->Resumed, Process, __ATOMIC_ACQ_REL) == Process)
    return false;
  restart();
  Exclusive Held(*this);
  LibraryKey.afterFork();
  for (Shard &Each : Shards)
    Each.dropParentsCounts();
  Shard *Own = Owners.keepOnlyCaller();
  if (Own && Own->IsOrphan) {
    Own->revive();
    Own->IsRecalled = true;
    answerRecall(*Own);
  }
  return true;
}

} // namespace xpgo::runtime
