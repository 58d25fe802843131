//===- Process.h - What the runtimes of one process share -----------------===//
//
// Each instrumented binary has a runtime of its own. They share one lock, and
// may work on each other's data, which is never in the binary itself: that can
// be unloaded.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_PROCESS_H
#define XPGO_RUNTIME_PROCESS_PROCESS_H

#include "../Platform/Memory.h"
#include "../Platform/Signals.h"
#include "../Platform/Text.h"
#include "../Platform/Thread.h"
#include "../Platform/Warnings.h"

namespace xpgo::runtime {

struct Binary;

struct Process : InOwnPages {
  Lock Mutex;
  /// The last process to reach each step of Fork.cpp. They differ from this
  /// one's ID only in a child that has yet to take that step.
  int Restarting = 0, Restarted = 0, Resumed = 0;
  Binary *FirstBinary = nullptr;
  uint32_t ShardsUntilCount = 0; ///< Of their mappings: see ShardSupply.cpp.
  bool IsExiting = false;
  bool HasLandmark = false;
  ThreadWatch Watch;
  Warnings Said;
  /// Where a relative name starts, whenever its binary is loaded.
  PathText StartFolder;
};

/// Holds the process's lock, with signals blocked. Everything but counting
/// needs it.
class Exclusive {
public:
  enum Caller : uint8_t {
    /// Instrumented code, which may be in the child of a vfork, or in a
    /// function of libc that the runtime has called. It may be refused.
    Counting,
    /// The program or its loader, by a call that only a real process can make.
    Controlling,
  };

  Exclusive(Process &Shared, Caller Who);
  ~Exclusive();
  Exclusive(const Exclusive &) = delete;

  explicit operator bool() const { return IsHeld; }
  const SignalGuard &signals() const { return Signals; }

private:
  SignalGuard Signals;
  Process &Shared;
  bool IsHeld = false;
};

} // namespace xpgo::runtime

#endif
