//===- Peers.cpp - The runtimes of one process ----------------------------===//

#include "Peers.h"
#include "Binaries.h"

// Its type is the version of Peer and of FunctionRecord.
asm(R"(
  .pushsection .note.xpgo, "a", %note
  .balign 4
  .long 5, 4, 4
  .asciz "xpgo"
  .balign 4
  .long __xpgo_peer - .
  .popsection
)");

extern "C" XPGO_OPTIONAL char __libc_single_threaded;

namespace xpgo::runtime {

static constexpr uint32_t NoteType = 4;

static Peer *peerOf(const char *Note) {
  return reinterpret_cast<Peer *>(const_cast<char *>(Note) +
                                  *reinterpret_cast<const int32_t *>(Note));
}

static void link(Peer &From, Peer *To) {
  __atomic_store_n(&From.Next, To, __ATOMIC_SEQ_CST);
}

static bool claimStart(Peer &Candidate) {
  return !__atomic_exchange_n(&Candidate.HasBegun, true, __ATOMIC_ACQ_REL);
}

bool startPeers() {
  if (!claimStart(__xpgo_peer))
    return false;
  __xpgo_peer.Start();
  // A binary that was loaded after this one may be in another thread's dlopen,
  // and not yet relocated.
  auto IsNextOrLimit = [](const char *Each) {
    if (peerOf(Each) == &__xpgo_peer)
      return !&__libc_single_threaded || !__libc_single_threaded;
    return claimStart(*peerOf(Each));
  };
  for (const char *Note;
       (Note = findLoadedNote("xpgo", NoteType, IsNextOrLimit)) &&
       peerOf(Note) != &__xpgo_peer;)
    peerOf(Note)->Start();
  return true;
}

const Peer *findPeerAt(uintptr_t Code) {
  const char *Note =
      findNoteBeside(reinterpret_cast<void *>(Code), "xpgo", NoteType);
  return Note ? peerOf(Note) : nullptr;
}

void joinPeers() {
  const char *Note = findLoadedNote("xpgo", NoteType, [](const char *Each) {
    return peerOf(Each)->Next != nullptr;
  });
  if (Note)
    link(__xpgo_peer, peerOf(Note)->Next);
  link(Note ? *peerOf(Note) : __xpgo_peer, &__xpgo_peer);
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
