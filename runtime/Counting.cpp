//===- Counting.cpp - The slow paths of instrumented code -----------------===//

#include "CallCaches.h"
#include "Runtime.h"
#include <errno.h>
#include <unistd.h>

using namespace xpgo::format;

namespace xpgo::runtime {

const Distances *Runtime::countInSections() {
  static constexpr Distances None = {};
  __atomic_store_n(&HasCountedInSections, true, __ATOMIC_RELAXED);
  return &None;
}

void Runtime::countWithoutShard(uint64_t Value, const void *Record,
                                uint32_t Site) {
  countInSections();
  Early.add(Value, Record, Site);
}

/// The program may have replaced a function of libc that some runtime calls.
/// That runtime may hold the lock on a file that this one shares.
bool Runtime::mayLock() {
  if (isCaller(__xpgo_peer.Working))
    return false;
  Undisturbed Quiet;
  return !isLockLeftHeld() &&
         !anyPeer([](const Peer &Other) { return isCaller(Other.Working); });
}

Shard *Runtime::takeShard() {
  if (Shard *Spare = findSpareInFile(Layout))
    return Spare;
  if (Shard *Idle = Owners.findIdle(/*InFile=*/false, Layout))
    return Idle;
  return Shards.add(Shard::create(Layout, nullptr));
}

Shard *Runtime::ownShard(ThreadShard *Copy, const void *ThreadPointer) {
  Shard *Own = Owners.current(Copy);
  if (Own && !Own->isRecalled() &&
      !Owners.canRemember(*Own, Copy, ThreadPointer) &&
      (Owners.hasSlots() || !isUnsettledChild()))
    return Own;
  if (!mayLock())
    return Own;

  Undisturbed Quiet;
  bool IsNew = false;
  {
    Exclusive Held(*this);
    Shard *Kept = Owners.findOwn();
    Own = Kept ? Kept : takeShard();
    if (!Own) {
      File.complain(ENOMEM);
      return nullptr;
    }
    IsNew = Owners.assign(*Own);
    if (Own->IsRecalled || (IsNew && (Kept || Own->IsInFile)))
      answerRecall(*Own);
    Owners.remember(*Own, Copy, ThreadPointer);
    // The shard now has the child's ID, until the thread itself comes.
    if (mayBeVforked(getpid()))
      Threads::recall(*Own);
  }
  if (IsNew)
    watchForExit();
  return Own;
}

const Distances *Runtime::attach(ThreadShard *Copy, const void *ThreadPointer) {
  Shard *Own = ownShard(Copy, ThreadPointer);
  return Own ? &Own->Distances : countInSections();
}

void Runtime::listen() {
  if (Owners.mayBeRecalled())
    ownShard(nullptr, nullptr);
}

void Runtime::watchForExit() {
  if (ProgramKey.set(this) ||
      anyPeer([](const Peer &Other) { return Other.WatchThread(); }))
    return;
  // Keys are scarce, and the main thread seldom ends alone. A second copy of
  // libc would hand out the same keys as the program's.
  if (threadId() == getpid() || !Layout.records().binary().HasProgramsLibc)
    return;
  UnloadableKey::Passage *Own = nullptr;
  {
    Exclusive Held(*this);
    Own = LibraryKey.admit([](void *) {
      Instance->LibraryKey.flagUse();
      Instance->threadExits();
    });
  }
  if (Own)
    LibraryKey.watch(*Own);
}

void Runtime::threadExits() {
  if (!Owners.mayOwnShard())
    return;
  Exclusive Held(*this);
  Shard *Own = Owners.findOwn();
  if (!Own)
    return;
  if (Own->IsRecalled)
    answerRecall(*Own);
  Threads::noteExit(*Own);
  // What is added to the file is beyond the reach of a reset.
  if (!fileForShards() || !File.canAddOften() || IsControlled)
    return;
  for (Shard *Each = Own; Each; Each = Each->Annex)
    if (!Each->IsInFile && Each->collect(&Unsaved))
      addUnsavedToFile();
}

bool Runtime::canName(Shard &Own, const ForeignFunction &Target) {
  if (ForeignFunction Known = Own.findForeign(Target.id()); Known.Name)
    return Known.NameHash == Target.NameHash;
  if (!Own.Contents.hasRoomFor(Target) || !mayLock())
    return false;

  Exclusive Held(*this);
  return Own.addName(Target, File);
}

Shard *Runtime::annexOf(Shard &Full) {
  Shard *Annex = __atomic_load_n(&Full.Annex, __ATOMIC_ACQUIRE);
  if (Annex && !Annex->IsOrphan)
    return Annex;
  if (!mayLock())
    return nullptr;
  Exclusive Held(*this);
  if (Full.Annex) {
    if (Full.Annex->IsOrphan)
      bringToFile(*Full.Annex);
  } else if (Shard *New = Shard::create(
                 AnnexLayout, reserveMappings() ? fileForShards() : nullptr)) {
    New->Use = Shard::Annexed;
    New->AnnexOf = &Full;
    __atomic_store_n(&Full.Annex, Shards.add(New), __ATOMIC_RELEASE);
  }
  return Full.Annex;
}

/// 0 if the profile cannot name it. \p Home may move on to its annex.
uint32_t Runtime::identify(Shard *&Home, const ForeignFunction &Foreign) {
  if (!Foreign.Name)
    return 0;
  if (canName(*Home, Foreign))
    return Foreign.id();
  Shard *Annex = Home->AnnexOf ? nullptr : annexOf(*Home);
  if (!Annex || !canName(*Annex, Foreign))
    return 0;
  Home = Annex;
  return Foreign.id();
}

void Runtime::countCall(Shard *Holder, uintptr_t Target,
                        const FunctionRecord &Caller, uint32_t Index) {
  bool IsShared = Holder == SharedShard;
  CallCache &Cache = Holder->callCache(Caller, Index);
  Shard *Home = Holder;
  // A cache serves one site, so a site that has moved to the annex stays there.
  if (Shard *Annex = __atomic_load_n(&Home->Annex, __ATOMIC_ACQUIRE);
      Annex && !Annex->IsOrphan &&
      Cache.Site == &Annex->Contents.callSite(Caller, Index))
    Home = Annex;
  const FunctionRecord *Own = Functions.findOwn(Target);
  ForeignFunction Foreign =
      Own ? ForeignFunction() : Functions.findForeign(Target);
  Counts Named;
  uint32_t Id = 0;
  // It may move to the annex, or a renewal may bring bytes without the name.
  do {
    Named = Home->Contents;
    Id = Own ? Layout.records().idOf(*Own) : identify(Home, Foreign);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  } while (Named.bytes() != Home->Contents.bytes());

  CallSite &Site = Named.callSite(Caller, Index);
  Inherited &Extra = Home->inheritedOf(Home->callCache(Caller, Index));
  Pair *Counted = findCounter(Site, Id);
  // Copies are made under the lock, so the pause is over once it is free.
  if (!Counted && areEvictionsPaused() && mayLock()) {
    Exclusive Held(*this);
    return countCall(Holder, Target, Caller, Index);
  }
  if (IsShared)
    return Counted ? addToCount<AnyThread>(Counted->Count, 1)
                   : admitToShared(Site, Extra, Id);
  if (Counted) {
    addToCount<OneThread>(Counted->Count, 1);
    noteCollision(Cache);
  } else if (Counted = admitToOwn(Site, Extra, Id, Cache); !Counted) {
    return;
  }
  cacheCounter(Cache, Foreign.MayVanish ? 0 : Target, Site, *Counted);
  // An eviction, a fork or a reset may have taken the slot or the name since.
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (Id && (Counted->Value != Id || (!Own && !Home->findForeign(Id).Name)))
    uncacheCounter(Cache, Site, *Counted);
}

bool Runtime::countValue(uint64_t Value, const FunctionRecord &Caller,
                         uint32_t Site) {
  bool IsCall = Site < Caller.NumCallSites;
  if (IsCall && Caller.SharedByThreads && SharedShard) {
    countCall(SharedShard, Value, Caller, Site);
    return true;
  }
  Shard *Own = ownShard(nullptr, nullptr);
  if (!Own)
    return false;
  if (IsCall) {
    countCall(Own, Value, Caller, Site);
  } else if (Site -= Caller.NumCallSites; Site < Caller.NumSizeSites) {
    Pair *Ranges = Own->Contents.sizePairs(Caller) + Site * SizeSite::NumRanges;
    addToCount<OneThread>(Ranges[SizeSite::rangeOf(Value)].Count, 1);
  }
  return true;
}

} // namespace xpgo::runtime

using namespace xpgo::runtime;

extern "C" {

extern constexpr auto __xpgo_size_ranges = [] {
  struct alignas(8) {
    uint8_t Words[SizeSite::LastRange + 1];
  } Table = {};
  for (uint32_t Size = 0; Size <= SizeSite::LastRange; ++Size)
    Table.Words[Size] = 2 * SizeSite::rangeOf(Size);
  return Table;
}();

/// Before start(), this may be an ifunc resolver: libc is not to be called.
const Distances *__xpgo_attach_thread(ThreadShard *ThreadLocalCopy,
                                      const void *ThreadPointer) {
  Runtime *Started = Runtime::get();
  return Started ? Started->attach(ThreadLocalCopy, ThreadPointer)
                 : Runtime::countInSections();
}

void __xpgo_answer_recall() {
  if (Runtime *Started = Runtime::get())
    Started->listen();
}

/// Stock Clang's objects pass their own kind of record, and number their size
/// sites after their call sites.
void __llvm_profile_instrument_target(uint64_t Value, void *Record,
                                      unsigned Site) {
  Runtime *Started = Runtime::get();
  if (!Started ||
      !Started->countValue(Value, Records::functionOf(Record), Site))
    Runtime::countWithoutShard(Value, Record, Site);
}

void __llvm_profile_instrument_memop(uint64_t Size, void *Record,
                                     unsigned Site) {
  __llvm_profile_instrument_target(Size, Record, Site);
}
}
