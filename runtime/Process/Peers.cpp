//===- Peers.cpp - Join and leave the other runtimes of the process -------===//

#include "Peers.h"
#include "../Platform/File.h"
#include "../Platform/Mappings.h"

/// It changes with any structure that runtimes share.
#define XPGO_PEER_VERSION 10
XPGO_POINTER_NOTE(".note.xpgo", "xpgo", XPGO_PEER_VERSION, __xpgo_peer);

namespace xpgo::runtime {

extern "C" {
[[gnu::used]] Binary *__xpgo_peer;
}

static void forEachPeer(FunctionRef<void(void *)> Visit) {
  forEachNotedPointer("xpgo", XPGO_PEER_VERSION, Visit);
}

Process *findOrMakeProcess(const LoadedBinary &Own) {
  Process *Found = nullptr;
  forEachPeer(
      [&](void *Peer) { Found = &static_cast<Binary *>(Peer)->Shared; });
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
      forEachPeer([&](void *Peer) { IsLoaded |= Peer == Each; });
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
