//===- Runtime.h - All of the runtime's state, for one binary -------------===//
//
// A count is in one of three places:
//
// - a shard in the file, where it is safe at once;
// - a shard in memory, the binary's own sections or Early, until save()
//   collects it;
// - Unsaved, between being collected and being added to the file.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_RUNTIME_H
#define XPGO_RUNTIME_RUNTIME_H

#include "EarlyValues.h"
#include "Forking.h"
#include "Mappings.h"
#include "Peers.h"
#include "Renewal.h"
#include "Targets.h"
#include "ThreadKeys.h"
#include "Threads.h"
#include "Updates.h"

namespace xpgo::runtime {

class Runtime {
public:
  /// Null until start() is over, and for good if that found no memory.
  static Runtime *get() { return __atomic_load_n(&Instance, __ATOMIC_ACQUIRE); }
  /// Where to count without a shard: in the sections themselves.
  static const format::Distances *countInSections();
  static void countWithoutShard(uint64_t Value, const void *Record,
                                uint32_t Site);

  // Lifetime.cpp
  static constexpr Peer makePeer();
  static void startAll();
  void finish();

  // Counting.cpp
  const format::Distances *attach(format::ThreadShard *Copy,
                                  const void *ThreadPointer);
  void listen();
  /// Returns false if the thread can have no shard.
  bool countValue(uint64_t Value, const format::FunctionRecord &Caller,
                  uint32_t Site);

  // Saving.cpp
  bool write();
  bool dump();
  void stopWriting();
  void startWriting();
  void reset();

  // Renaming.cpp
  void rename(const char *Pattern);
  void redirect(int Descriptor);

  // Buffers.cpp
  bool writeBuffer(char *Buffer);
  bool isCompatible(const char *Buffer, uint64_t Size) const;
  bool addBuffer(const char *Buffer, uint64_t Size);

  const ShardLayout &layout() const { return Layout; }
  const FileName &fileName() const { return File.name(); }

private:
  /// Held for everything but counting.
  class Exclusive {
  public:
    explicit Exclusive(Runtime &Owner) : Owner(Owner) {
      Owner.lock();
      Outer = __atomic_exchange_n(&__xpgo_peer.Working, pthread_self(),
                                  __ATOMIC_RELAXED);
    }
    ~Exclusive() {
      __atomic_store_n(&__xpgo_peer.Working, Outer, __ATOMIC_RELAXED);
      Owner.Mutex.release();
    }
    Exclusive(const Exclusive &) = delete;

  private:
    Undisturbed Quiet;
    Runtime &Owner;
    pthread_t Outer;
  };

  static void *operator new(size_t Size) noexcept { return allocate(Size); }
  static void operator delete(void *) {}

  // Lifetime.cpp
  static void start();
  void open();
  void saveEarlyCounts();
  void reconsiderName();
  void protectFromStockRuntimes() const;
  void forgetTargets();
  void leaveWord();
  void destroyUnloaded(void *Reported);
  void destroy();

  // Forking.cpp
  void watchForForks();
  void lookForForksOnEntry();
  void stopWatchingForForks();
  bool isUnsettledChild() const;
  bool mayBeVforked(pid_t Process) const;
  /// Whether its holder may have stayed behind in a fork.
  bool isLockLeftHeld();
  void lock();
  void restart();
  void mendInterruptedWork();
  void leaveCountsToParent();
  bool resume();

  // Counting.cpp
  bool mayLock();
  Shard *ownShard(format::ThreadShard *Copy, const void *ThreadPointer);
  Shard *takeShard();
  void watchForExit();
  void threadExits();
  void countCall(Shard *Holder, uintptr_t Target,
                 const format::FunctionRecord &Caller, uint32_t Site);
  bool canName(Shard &Own, const ForeignFunction &Target);
  Shard *annexOf(Shard &Full);
  uint32_t identify(Shard *&Home, const ForeignFunction &Foreign);

  // Saving.cpp
  ProfileFile *fileForShards() {
    return WritesFile && !IsDumped ? &File : nullptr;
  }
  bool collectSections(Counts *Sum);
  bool collectFromMemory();
  bool depositUnsaved(bool MayDropNames = false);
  bool addUnsavedToFile();
  bool save();

  // Renaming.cpp
  template <typename Name> void changeFile(Name Chosen);
  void followName();
  void enterFile(bool IsOther);

  // Moving.cpp
  bool reserveMappings();
  bool bringToFile(Shard &Quiet);
  Shard *findSpareInFile(const ShardLayout &Kind);
  void giveUpPlaces();
  bool renew(Shard &Shared);
  bool recall(Shard &Running, bool IsReset);
  void answerRecall(Shard &Own);
  void returnToFile(bool IsReset);
  bool hasShardInFile() const;
  bool freeShardInFile();

  static Runtime *Instance;
  static bool HasCountedInSections;
  static EarlyValues Early;

  Lock Mutex;
  ForkSteps *Fork = ForkSteps::create();
  ShardLayout Layout;
  ShardLayout AnnexLayout;
  ProfileFile File{Layout};
  ShardList Shards;
  Threads Owners{Shards};
  ThreadKey ProgramKey;
  UnloadableKey LibraryKey;
  Shard *SharedShard = nullptr;
  ShardRenewal Renewal;
  Snapshot SectionsBaseline;
  Counts Unsaved;
  /// What this process has put in the file for good since the last reset.
  Counts Saved;
  /// Left by a library's destructor, for the next library.
  Landmark Remains;
  StackMap LeftStacks;
  const Peer *Identity = &__xpgo_peer;
  bool IsEmulated = isEmulated();
  bool HasSavedEarlyCounts = false;
  bool WritesFile = false;
  bool IsDumped = false;
  /// The program may call for a reset, dump or new name.
  bool IsControlled = false;
  Targets Functions{Layout.records()};
};

} // namespace xpgo::runtime

#endif
