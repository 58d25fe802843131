//===- Peers.cpp - The runtimes of one process ----------------------------===//

#include "Peers.h"
#include "Binaries.h"

// Its type is PeerVersion.
asm(R"(
  .pushsection .note.xpgo, "a", %note
  .balign 4
  .long 5, 4, 7
  .asciz "xpgo"
  .balign 4
  .long __xpgo_peer - .
  .popsection
)");

namespace xpgo::runtime {

static Peer *peerOf(const char *Note) {
  return reinterpret_cast<Peer *>(const_cast<char *>(Note) +
                                  *reinterpret_cast<const int32_t *>(Note));
}

static void link(Peer &From, Peer *To) {
  __atomic_store_n(&From.Next, To, __ATOMIC_SEQ_CST);
}

static bool claimStart(Peer &Candidate) {
  pid_t None = 0;
  return __atomic_compare_exchange_n(&Candidate.Starter, &None, threadId(),
                                     /*weak=*/false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE);
}

static void start(Peer &Claimed) {
  Claimed.Start();
  __atomic_store_n(&Claimed.Starter, Peer::Started, __ATOMIC_RELEASE);
}

bool startPeers() {
  if (!claimStart(__xpgo_peer)) {
    // A constructor's thread may be doing it, from a dlopen.
    for (pid_t Starter;
         (Starter = __atomic_load_n(&__xpgo_peer.Starter, __ATOMIC_ACQUIRE)) !=
             Peer::Started &&
         Starter != threadId() && threadIsAlive(Starter);)
      letOthersRun();
    return false;
  }
  start(__xpgo_peer);
  // One that is not found by its address is still being relocated.
  while (const char *Note =
             findLoadedNote("xpgo", PeerVersion, [](const char *Each) {
               return !peerOf(Each)->Starter &&
                      findPeerAt(reinterpret_cast<uintptr_t>(Each)) &&
                      claimStart(*peerOf(Each));
             }))
    start(*peerOf(Note));
  return true;
}

const Peer *findPeerAt(uintptr_t Code) {
  const char *Note =
      findNoteBeside(reinterpret_cast<void *>(Code), "xpgo", PeerVersion);
  return Note ? peerOf(Note) : nullptr;
}

bool isEndedButLoaded(const Peer *Left) {
  // Another library may have its address by now.
  auto IsIt = [&](const Peer *Found) {
    return Found == Left && Found->HasLeft;
  };
  return IsIt(findPeerAt(reinterpret_cast<uintptr_t>(Left))) ||
         findLoadedNote("xpgo", PeerVersion,
                        [&](const char *Each) { return IsIt(peerOf(Each)); });
}

void joinPeers() {
  const char *Note = findLoadedNote("xpgo", PeerVersion, [](const char *Each) {
    return peerOf(Each)->Next != nullptr;
  });
  if (!Note)
    return link(__xpgo_peer, &__xpgo_peer);
  // The loader holds no lock while the program starts, so two may be joining.
  Peer &Member = *peerOf(Note);
  Peer *Next = __atomic_load_n(&Member.Next, __ATOMIC_SEQ_CST);
  do
    link(__xpgo_peer, Next);
  while (!__atomic_compare_exchange_n(&Member.Next, &Next, &__xpgo_peer,
                                      /*weak=*/false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST));
}

void leavePeers() {
  __atomic_store_n(&__xpgo_peer.HasLeft, true, __ATOMIC_SEQ_CST);
  Peer *First = __xpgo_peer.Next;
  Peer *Last = First;
  while (Last && Last->Next != &__xpgo_peer)
    Last = Last->Next;
  if (Last)
    link(*Last, First);
  for (Peer *Other = First; Other && Other != &__xpgo_peer;) {
    Other->Walkers.waitUntilGone();
    Other->ForgetTargets();
    Other = Other == Last ? nullptr : Other->Next;
  }
  link(__xpgo_peer, nullptr);
  __xpgo_peer.Walkers.waitUntilGone();
}

} // namespace xpgo::runtime
