//===- Peers.cpp - Join and leave the other runtimes of the process -------===//

#include "Peers.h"
#include "../Platform/File.h"
#include "../Platform/Mappings.h"

/// It changes with any structure that runtimes share.
#define XPGO_PEER_VERSION 9
#define XPGO_TEXT(Number) #Number
#define XPGO_PEER_NOTE(Version)                                                \
  ".pushsection .note.xpgo, \"a\", %note\n"                                    \
  ".balign 4\n"                                                                \
  ".long 5, 4, " XPGO_TEXT(Version) "\n"                                       \
                                    ".asciz \"xpgo\"\n"                        \
                                    ".balign 4\n"                              \
                                    ".long __xpgo_peer - .\n"                  \
                                    ".popsection"
asm(XPGO_PEER_NOTE(XPGO_PEER_VERSION));

namespace xpgo::runtime {

extern "C" {
[[gnu::used]] Binary *__xpgo_peer;
}

static void forEachPeer(FunctionRef<void(Binary &)> Visit) {
  forEachLoadedNote("xpgo", XPGO_PEER_VERSION, [&](const char *Note) {
    const char *Variable = Note + *reinterpret_cast<const int32_t *>(Note);
    if (Binary *Peer = *reinterpret_cast<Binary *const *>(Variable))
      Visit(*Peer);
  });
}

Process *findOrMakeProcess(const LoadedBinary &Own) {
  Process *Found = nullptr;
  forEachPeer([&](Binary &Peer) { Found = &Peer.Shared; });
  if (!Found && Own.MayFollowUnloading)
    Found = static_cast<Process *>(findLandmark(XPGO_PEER_VERSION));
  if (Found)
    return Found;
  auto *New = new Process;
  if (New) {
    New->Restarting = New->Restarted = New->Resumed = processId();
    findCurrentFolder(New->StartFolder);
  }
  return New;
}

/// The loader runs constructors one at a time, and only they change the list.
void destroyUnloaded(Process &Shared) {
  for (Binary **Link = &Shared.FirstBinary; Binary *Each = *Link;) {
    bool IsLoaded = !Each->HasEnded;
    if (!IsLoaded)
      forEachPeer([&](Binary &Peer) { IsLoaded |= &Peer == Each; });
    if (IsLoaded) {
      Link = &Each->Next;
      continue;
    }
    Exclusive Held(Shared, Exclusive::Controlling);
    *Link = Each->Next;
    delete Each;
  }
}

/// A library came or went, so addresses may mean something new.
static void forgetAddresses(Process &Shared) {
  forEachLoadedBinary(Shared, [](Binary &Each) {
    if (!Each.HasSeenForeignTargets)
      return;
    for (Shard &Cached : Each.Shards)
      Cached.clearCaches();
    Each.HasSeenForeignTargets = false;
  });
}

void joinPeers(Binary &Own) {
  forgetAddresses(Own.Shared);
  Own.Next = Own.Shared.FirstBinary;
  __atomic_store_n(&Own.Shared.FirstBinary, &Own, __ATOMIC_RELEASE);
  __xpgo_peer = &Own;
}

void leavePeers(Binary &Own) {
  Own.HasEnded = true;
  forgetAddresses(Own.Shared);
  // No binary that knows of the process may be left.
  if (!Own.Shared.HasLandmark)
    leaveLandmark(XPGO_PEER_VERSION, &Own.Shared);
  Own.Shared.HasLandmark = true;
}

} // namespace xpgo::runtime
