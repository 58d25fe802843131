//===- Process.cpp - What the runtimes of one process share ---------------===//

#include "Process.h"
#include "Fork.h"

namespace xpgo::runtime {

Exclusive::Exclusive(Process &Shared, Caller Who) : Shared(Shared) {
  int Id = processId(), Thread = threadId();
  bool IsFirstThread = Thread == Id;
  // A child's first thread could as well be a vfork's, in its parent's memory.
  bool IsRealProcess = Who == Controlling || !IsFirstThread;
  bool IsChild = __atomic_load_n(&Shared.Restarted, __ATOMIC_ACQUIRE) != Id;
  if (IsChild && IsRealProcess)
    restartAfterFork(Shared);
  else if (int Holder = Shared.Mutex.holder();
           Holder == Thread || (IsChild && Holder))
    return;
  Shared.Mutex.acquire();
  IsHeld = true;
  if (Shared.Resumed != Id && IsFirstThread && IsRealProcess)
    resumeAfterFork(Shared);
}

Exclusive::~Exclusive() {
  if (IsHeld)
    Shared.Mutex.release();
}

} // namespace xpgo::runtime
