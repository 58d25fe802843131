//===- Binary.h - The runtime of the program or of one library ------------===//

#ifndef XPGO_RUNTIME_PROCESS_BINARY_H
#define XPGO_RUNTIME_PROCESS_BINARY_H

#include "../Platform/Loader.h"
#include "Recorder.h"

namespace xpgo::runtime {

struct Binary : InOwnPages {
  /// What is in the binary's own data.
  struct Symbols {
    format::ThreadSlot *Slots;
    bool &AreSectionsTouched;
    bool IsControlled;
  };

  /// Null if there is no memory. It needs the process's lock.
  static Binary *create(Process &Shared, const LoadedBinary &Loaded,
                        Records Functions, const Symbols &Own);

  /// The calling thread's shard, which it is given if it has none. It also gets
  /// a slot for \p ThreadPointer, unless that is null. Null if it can have no
  /// shard just now.
  Shard *shardOfCaller(const void *ThreadPointer);
  /// Returns false if the thread can have no shard.
  bool countValue(uint64_t Value, const FunctionRecord &Caller, uint32_t Site,
                  uint64_t Times);

  Process &Shared;
  const bool IsProgram;
  /// A library has run its destructors, and may be gone.
  bool HasEnded = false;
  /// Whether its shards' caches may hold addresses in other binaries.
  bool HasSeenForeignTargets = false;
  Binary *Next = nullptr;
  /// That of atomic and relaxed counters, if it has any.
  Shard *SharedShard = nullptr;

  Pages StandIns;
  StockObjects Stock;
  Layout Shape;
  Pages Order;
  Targets Reachable;
  ShardList Shards;
  Threads Owners;
  ShardSupply Supply;
  LooseCounts Loose;
  Recorder Profile;
  Pages Inspected; ///< A sum that the program reads.
  ProfileFile File;

private:
  Binary(Process &Shared, const LoadedBinary &Loaded, Records &Functions,
         const Symbols &Own, size_t StandInsSize);
  const Records &withStock(Records &Functions);
  uint32_t identify(Shard &Home, uintptr_t Target);
};

/// It needs the process's lock.
template <typename Visitor>
void forEachLoadedBinary(Process &Shared, Visitor Visit) {
  for (Binary *Each = Shared.FirstBinary; Each; Each = Each->Next)
    if (!Each->HasEnded)
      Visit(*Each);
}

} // namespace xpgo::runtime

#endif
