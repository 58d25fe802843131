//===- ShardList.h - The shards of one binary -----------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_SHARDLIST_H
#define XPGO_RUNTIME_PROCESS_SHARDLIST_H

#include "Shard.h"

namespace xpgo::runtime {

/// It only grows. Shards are made several at a time, since Linux gives a
/// process only so many mappings.
class ShardList {
public:
  ShardList(const Layout &Shape, ProfileFile &File)
      : Shape(Shape), File(File) {}
  ~ShardList();
  ShardList(const ShardList &) = delete;

  struct Iterator {
    Shard *Current;
    Shard &operator*() const { return *Current; }
    void operator++() { Current = Current->next(); }
    bool operator==(const Iterator &) const = default;
  };
  Iterator begin() const { return {First}; }
  static Iterator end() { return {}; }

  /// The first that passes \p Test, or null.
  template <typename Predicate> Shard *find(Predicate Test) const {
    Shard *Each = First;
    while (Each && !Test(*Each))
      Each = Each->next();
    return Each;
  }
  Shard *find(bool (Shard::*Test)() const) const {
    return find([&](const Shard &Each) { return (Each.*Test)(); });
  }
  /// Null if there is no memory. One that \p MayMove has no address yet, since
  /// a fibre that has outlived its thread may hold any that was in use.
  Shard *findOrMakeVacant(bool MayMove);

private:
  struct Block;
  size_t blockSize(size_t Capacity) const;

  const Layout &Shape;
  ProfileFile &File;
  Shard *First = nullptr;
  Block *Newest = nullptr;
};

} // namespace xpgo::runtime

#endif
