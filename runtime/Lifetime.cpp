//===- Lifetime.cpp - Loading and ending ----------------------------------===//

#include "Runtime.h"
#include "Stacks.h"
#include "StockRuntimes.h"

/// See FileHook.cpp.
extern "C" XPGO_OPTIONAL const bool __xpgo_writes_file;
/// Defined by instrumented objects that call for a reset or a new name.
extern "C" XPGO_OPTIONAL const bool __xpgo_is_controlled;

/// Programs often refer to Interface.cpp weakly, which would not link it.
extern "C" int __llvm_profile_dump();
[[gnu::used]] static int (*const Interface)() = __llvm_profile_dump;

namespace xpgo::runtime {

Runtime *Runtime::Instance;
bool Runtime::HasCountedInSections;
EarlyValues Runtime::Early;

template <auto Method> static void onceStarted() {
  if (Runtime *Started = Runtime::get())
    (Started->*Method)();
}

constexpr Peer Runtime::makePeer() {
  Peer Own = {};
  Own.Start = start;
  Own.SaveEarlyCounts = onceStarted<&Runtime::saveEarlyCounts>;
  Own.FindOwnTarget = [](uintptr_t Address) {
    return get() ? get()->Functions.findOwn(Address) : nullptr;
  };
  Own.ForgetTargets = onceStarted<&Runtime::forgetTargets>;
  Own.WatchThread = [] { return get() && get()->ProgramKey.set(get()); };
  Own.NoteThreadExit = onceStarted<&Runtime::threadExits>;
  Own.ResumeInChild = onceStarted<&Runtime::resume>;
  return Own;
}

constinit Peer __xpgo_peer = Runtime::makePeer();

void Runtime::startAll() {
  Undisturbed Quiet;
  if (!startPeers())
    return onceStarted<&Runtime::reconsiderName>();
  __xpgo_peer.SaveEarlyCounts();
  forEachPeer([](const Peer &Other) { Other.SaveEarlyCounts(); });
}

void Runtime::start() {
  auto *New = new Runtime;
  if (!New || !New->Fork || !New->Layout.compute(New->AnnexLayout)) {
    warn("cannot write a profile: out of memory", nullptr, nullptr, 0);
    return;
  }
  if (!New->Layout.records().all().size())
    return New->destroy();
  if (!UpdatesInOneStep)
    noteWhetherFirstThread();
  joinPeers();
  New->open();
  New->watchForForks();
  forEachPeer([](const Peer &Other) {
    Other.ForgetTargets();
    Instance->forgetTargets();
  });
}

void Runtime::open() {
  Exclusive Held(*this);
  WritesFile = &__xpgo_writes_file != nullptr;
  IsControlled = &__xpgo_is_controlled != nullptr;
  if (IsControlled && IsEmulated)
    File.avoidStart();
  File.choose(nullptr);
  bool IsLibrary = !Layout.records().binary().IsProgram;
  void *Left = WritesFile && IsLibrary ? File.takeLeftRuntime() : nullptr;
  // Searching is slow, so it is done once after each unloading.
  uint64_t NumUnloads = Layout.records().binary().NumUnloads;
  if (Left || (NumUnloads && !anyPeer([&](const Peer &Other) {
                 return Other.NumUnloads == NumUnloads;
               })))
    destroyUnloaded(Left);
  __xpgo_peer.NumUnloads = NumUnloads;

  // The first shard is taken now, before the program can shut itself in.
  Shard *First = Shards.add(Shard::create(Layout, fileForShards()));
  protectFromStockRuntimes();
  if (First)
    prepareToWrite(First->Caches, Layout.records().extent(format::Caches).Size);
  if (First && &__xpgo_shared_distances) {
    SharedShard = First;
    First->Use = Shard::Shared;
    publish(*First);
  }
  if (!IsLibrary)
    ProgramKey.create([](void *Value) {
      Instance->ProgramKey.flagUse();
      Undisturbed Quiet;
      Instance->threadExits();
      if (Value != Instance)
        return;
      forEachPeer([](const Peer &Other) { Other.NoteThreadExit(); });
      // It comes once more, for what the program's own destructors count.
      Instance->ProgramKey.set(static_cast<void *>(&Instance));
    });
  __atomic_store_n(&Instance, this, __ATOMIC_RELEASE);
}

void Runtime::saveEarlyCounts() {
  if (__atomic_exchange_n(&HasSavedEarlyCounts, true, __ATOMIC_RELAXED) ||
      !HasCountedInSections)
    return;
  Exclusive Held(*this);
  collectSections(&Unsaved);
  depositUnsaved();
}

/// Constructors that ran since an early start may have set the environment, or
/// changed the folder.
void Runtime::reconsiderName() {
  Exclusive Held(*this);
  if (!File.isNameOutdated())
    return;
  bool WasControlled = IsControlled;
  rename(nullptr);
  IsControlled = WasControlled;
}

void Runtime::protectFromStockRuntimes() const {
  if (WritesFile && !File.name().isOfThisBuild())
    askStockRuntimesToAppend();
}

void Runtime::forgetTargets() {
  if (Functions.forgetForeign())
    for (Shard &Each : Shards)
      Each.clearCallCaches();
}

/// A library's destructor cannot tell dlclose from exit, when other threads and
/// destructors still count. So it unmaps nothing, and leaves word, in memory
/// and in the file, for the next library that is loaded, which can see that
/// this one is gone.
void Runtime::finish() {
  Undisturbed Quiet;
  bool IsLibrary = !Layout.records().binary().IsProgram;
  if (IsLibrary) {
    stopWatchingForForks();
    leavePeers();
    forgetTargets();
  }
  {
    Exclusive Held(*this);
    LibraryKey.withdraw();
    if (fileForShards())
      save();
    if (IsLibrary)
      leaveWord();
  }
  LibraryKey.waitUntilUnused();
}

/// Only a runtime of the same layout can destroy another.
static constexpr uint64_t RemainsKey =
    uint64_t{sizeof(Runtime)} << 32 | sizeof(Shard) << 8 | PeerVersion;

void Runtime::leaveWord() {
  LeftStacks = __xpgo_peer.Stacks;
  Remains.raise(RemainsKey, this);
  for (Shard &Each : Shards) {
    if (Each.IsInFile) {
      Each.Contents.tag().LeftRuntime = reinterpret_cast<uintptr_t>(this);
      Each.Contents.tag().LeftByProcess = processIdentity();
      break;
    }
  }
}

/// \p Reported is what the file says, which a search may have destroyed since.
void Runtime::destroyUnloaded(void *Reported) {
  Landmark::Findings Left = Landmark::find(RemainsKey);
  if (!Left.IsListed && Reported)
    Left.add(Reported);
  for (size_t Index = 0; Index < Left.Count; ++Index) {
    auto *Earlier = static_cast<Runtime *>(Left.Pointers[Index]);
    if (isEndedButLoaded(Earlier->Identity))
      continue;
    LibraryKey.inherit(Earlier->LibraryKey);
    Earlier->destroy();
  }
}

void Runtime::destroy() {
  Remains.destroy();
  for (Shard *Next = Shards.takeAll(); Shard *Each = Next;) {
    Next = Each->Next;
    Each->destroy();
  }
  LeftStacks.destroy();
  SectionsBaseline.destroy();
  Unsaved.destroy();
  Saved.destroy();
  Functions.destroy();
  Layout.destroy();
  release(Fork, sizeof(*Fork));
  release(this, sizeof(*this));
}

// Priority 0 is ahead of every constructor that a program may have, and after
// every destructor.
[[gnu::constructor(0)]] static void startRuntime() { Runtime::startAll(); }

[[gnu::destructor(0)]] static void finishRuntime() {
  onceStarted<&Runtime::finish>();
}

} // namespace xpgo::runtime
