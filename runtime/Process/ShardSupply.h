//===- ShardSupply.h - Find a thread a shard, in the file if it can -------===//

#ifndef XPGO_RUNTIME_PROCESS_SHARDSUPPLY_H
#define XPGO_RUNTIME_PROCESS_SHARDSUPPLY_H

#include "Process.h"
#include "ShardList.h"

namespace xpgo::runtime {

/// Its methods need the process's lock.
class ShardSupply {
public:
  /// \p IsControlled says that the program may ask for its own counts.
  ShardSupply(Process &Shared, const Layout &Shape, ProfileFile &File,
              ShardList &Shards, bool IsControlled)
      : Shared(Shared), Shape(Shape), File(File), Shards(Shards),
        IsControlled(IsControlled) {}

  /// These two give a shard that no thread has, or null. One that \p MayMove is
  /// a Spare; any other is for the caller to give a use.
  Shard *inFile(bool MayMove);
  Shard *inMemory();
  /// Gives an inherited shard a place of its own, or none.
  void renewInChild(Shard &Own, bool WantsFile);
  /// Sets the mark of a shard that is in the file, or moves it on. Returns
  /// whether there were new counts.
  bool mark(Shard &InFile, Counts NewCounts = {});

private:
  MappedShard claim(bool Checks);

  Process &Shared;
  const Layout &Shape;
  ProfileFile &File;
  ShardList &Shards;
  bool IsControlled;
};

} // namespace xpgo::runtime

#endif
