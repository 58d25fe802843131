//===- MappedShard.cpp - A shard of the file that this process has --------===//

#include "MappedShard.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {

void MappedShard::release(const Layout &Shape) {
  // It is forgotten first, or the child of a fork could unmap it again.
  MappedShard Gone = *this;
  *this = {};
  runtime::release(Gone.Bytes, Shape.size());
  runtime::release(Gone.Baseline, Shape.size());
  runtime::release(Gone.Pin, pageSize());
}

bool MappedShard::transfer(Transfer Step, const Layout &Shape,
                           const File &Open) const {
  if (!Open.isOpen() || !In.Inode || Open.status().Identity != In)
    return Step.all();
  bool HasGained = false;
  uint64_t End = Offset + Shape.size();
  for (uint64_t Next = Offset + Shape.offsetOf(format::Counters);
       Next < End && (Next = Open.nextData(Next)) < End;) {
    uint64_t Hole = Open.nextHole(Next);
    Hole = Hole > Next ? min(Hole, End) : End;
    HasGained = Step.part(Next - Offset, Hole - Offset);
    Next = Hole;
  }
  return HasGained;
}

} // namespace xpgo::runtime
