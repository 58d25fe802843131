//===- Fork.cpp - Start over in the child of a fork -----------------------===//

#include "Fork.h"
#include "Binary.h"

extern "C" int __register_atfork(void (*Prepare)(), void (*InParent)(),
                                 void (*InChild)(), void *Binary);
extern "C" void __cxa_finalize(void *Binary);

namespace xpgo::runtime {

void restartAfterFork(Process &Shared) {
  int Id = processId();
  if (__atomic_exchange_n(&Shared.Restarting, Id, __ATOMIC_ACQ_REL) == Id) {
    while (__atomic_load_n(&Shared.Restarted, __ATOMIC_ACQUIRE) != Id)
      sleepFor(50);
    return;
  }
  Shared.Mutex = {};
  Shared.Mutex.acquire();
  __atomic_store_n(&Shared.Restarted, Id, __ATOMIC_RELEASE);
  forEachLoadedBinary(Shared, [](Binary &Each) {
    Each.Owners.leaveToParent();
    Each.Profile.leaveToParent();
  });
  Shared.Mutex.release();
}

void resumeAfterFork(Process &Shared) {
  Shared.Resumed = processId();
  forEachLoadedBinary(Shared, [](Binary &Each) {
    if (Shard *Own = Each.Owners.keepOnlyCaller())
      Each.Profile.renewInChild(*Own);
  });
}

static Process *Watched;

void runInChildren(void (*InChild)()) {
#ifdef __GLIBC__
  // pthread_atfork is in a static library, which not every link has. It would
  // also withdraw the handler before the binary's last destructors.
  __register_atfork(nullptr, nullptr, InChild, static_cast<void *>(&Watched));
#else
  pthread_atfork(nullptr, nullptr, InChild);
#endif
}

void watchForForks(Process &Shared) {
  Watched = &Shared;
  runInChildren([] { Exclusive Held(*Watched, Exclusive::Controlling); });
}

void stopWatchingForForks() {
#ifdef __GLIBC__
  __cxa_finalize(static_cast<void *>(&Watched));
#endif
}

} // namespace xpgo::runtime
