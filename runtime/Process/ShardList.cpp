//===- ShardList.cpp - The shards of one binary ---------------------------===//

#include "ShardList.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {

/// It is followed by its shards, and from the next page on by their caches.
struct alignas(Shard) ShardList::Block {
  Block *Older;
  size_t Capacity, NumUsed;

  Shard *shards() { return reinterpret_cast<Shard *>(this + 1); }
};

size_t ShardList::blockSize(size_t Capacity) const {
  return alignTo(sizeof(Block) + Capacity * sizeof(Shard), pageSize()) +
         Capacity * Shard::cachesSize(Shape);
}

ShardList::~ShardList() {
  for (Shard &Each : *this)
    Each.destroy();
  while (Block *Gone = Newest) {
    Newest = Gone->Older;
    release(Gone, blockSize(Gone->Capacity));
  }
}

Shard *ShardList::findOrMakeVacant(bool MayMove) {
  if (Shard *Found = find([&](Shard &Each) {
        return Each.use() == Shard::Vacant && !(MayMove && Each.hasAddress());
      }))
    return Found;
  if (!Newest || Newest->NumUsed == Newest->Capacity) {
    size_t Capacity = Newest ? min<size_t>(2 * Newest->Capacity, 16) : 2;
    auto *New = reinterpret_cast<Block *>(allocate(blockSize(Capacity)));
    if (!New)
      return nullptr;
    *New = {Newest, Capacity, 0};
    Newest = New;
  }
  size_t Index = Newest->NumUsed++;
  char *Caches = reinterpret_cast<char *>(Newest) +
                 blockSize(Newest->Capacity) -
                 (Index + 1) * Shard::cachesSize(Shape);
  auto *Made = new (Newest->shards() + Index) Shard(Shape, File, Caches, First);
  __atomic_store_n(&First, Made, __ATOMIC_RELEASE);
  return Made;
}

} // namespace xpgo::runtime
