//===- Peers.h - The runtimes of one process ------------------------------===//
//
// Each instrumented binary has a runtime of its own. A new one finds another
// through an ELF note, which needs no exported symbol, and joins their ring.
// From then on it does not ask the loader, whose lock may be held for ever in
// the child of a fork.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PEERS_H
#define XPGO_RUNTIME_PEERS_H

#include "Format.h"
#include "StackMap.h"

namespace xpgo::runtime {

/// Changes with Peer, FunctionRecord or Runtime.
constexpr uint32_t PeerVersion = 7;

/// What one runtime offers the others.
struct Peer {
  static constexpr pid_t Started = -1;

  Peer *Next;        ///< Null while it is not in the ring.
  pid_t Starter;     ///< 0, then the thread that calls Start, then Started.
  bool HasLeft;      ///< A walk that set out from here would not come back.
  Visitors Walkers;  ///< Threads that set out round the ring from here.
  pthread_t Working; ///< The thread that is doing this runtime's own work.
  uint32_t NumMappedShards; ///< When it last took one.
  uint64_t NumUnloads;      ///< When it looked for what libraries have left.
  StackMap Stacks;          ///< Fibres can be made before it has started.
  void (*Start)();
  /// Once the binaries that were loaded together have all started.
  void (*SaveEarlyCounts)();
  /// It takes no lock, and nor does ForgetTargets.
  const format::FunctionRecord *(*FindOwnTarget)(uintptr_t Address);
  /// A library came or went, so addresses may mean something new.
  void (*ForgetTargets)();
  /// True of the program's runtime, which then calls every NoteThreadExit when
  /// the calling thread ends.
  bool (*WatchThread)();
  void (*NoteThreadExit)();
  void (*ResumeInChild)();
};

extern "C" Peer __xpgo_peer;

// All must be called Undisturbed.

/// Starts this runtime, and those of binaries whose constructors are still to
/// come, since earlier ones may call them. Returns false if another runtime
/// has done that.
bool startPeers();
void joinPeers();
/// Tells the others to forget, and waits until no thread can be in this binary
/// on their behalf.
void leavePeers();

/// Of the binary that holds \p Code, in the ring or not. It must stay loaded.
const Peer *findPeerAt(uintptr_t Code);

/// Whether a library that has left the ring is still there, as during exit.
bool isEndedButLoaded(const Peer *Left);

/// Asks each of the others until \p Ask returns true.
template <typename Question> bool anyPeer(Question Ask) {
  Visitors::Visit Walking(__xpgo_peer.Walkers);
  for (const Peer *Other = &__xpgo_peer;;) {
    Other = __atomic_load_n(&Other->Next, __ATOMIC_SEQ_CST);
    if (!Other || Other == &__xpgo_peer ||
        __atomic_load_n(&__xpgo_peer.HasLeft, __ATOMIC_SEQ_CST))
      return false;
    if (Ask(*Other))
      return true;
  }
}

template <typename Message> void forEachPeer(Message Tell) {
  anyPeer([&](const Peer &Other) {
    Tell(Other);
    return false;
  });
}

} // namespace xpgo::runtime

#endif
