//===- Shard.cpp - A set of counters, in the file or in memory ------------===//

#include "Shard.h"

namespace xpgo::runtime {

size_t Shard::cachesSize(const ShardLayout &Layout) {
  return numCallSites(Layout) * (sizeof(format::CallCache) + sizeof(Inherited));
}

Shard *Shard::around(const ShardLayout &Layout, Counts Contents) {
  Shard *New = Contents ? allocate<Shard>() : nullptr;
  if (!New) {
    Contents.destroy();
    return nullptr;
  }
  New->Layout = &Layout;
  New->Contents = Contents;
  char *Caches =
      cachesSize(Layout) ? allocate<char>(cachesSize(Layout)) : nullptr;
  if (cachesSize(Layout) && !Caches) {
    New->destroy();
    return nullptr;
  }
  New->Caches = reinterpret_cast<format::CallCache *>(Caches);
  New->Distances = Layout.distancesTo(Contents.bytes(), Caches);
  return New;
}

void Shard::clearCallCaches() const {
  for (size_t Site = 0; Site < numCallSites(*Layout); ++Site)
    for (volatile format::CallCache::Entry &Entry : Caches[Site].Entries)
      if (Entry.Target) // Writing would cost a page.
        Entry.Target = 0;
}

void Shard::adopt(const MappedShard &Mapped) {
  Place = Mapped.Place;
  IsInFile = true;
  Baseline.destroy();
  if (!Mapped.IsNew)
    Baseline = Contents.copy();
}

Shard *Shard::createInFile(const ShardLayout &Layout, ProfileFile &File) {
  MappedShard Mapped = File.take(nullptr);
  Shard *New = around(Layout, Mapped.Contents);
  if (New)
    New->adopt(Mapped);
  return New;
}

Shard *Shard::create(const ShardLayout &Layout, ProfileFile *File) {
  Shard *New = File ? createInFile(Layout, *File) : nullptr;
  return New ? New : around(Layout, Counts::makeEmpty(Layout));
}

void Shard::destroy() {
  Contents.destroy();
  Baseline.destroy();
  release(Caches, cachesSize(*Layout));
  release(this, sizeof(*this));
}

void Shard::collect(Counts *Sum) {
  if (Sum && !*Sum)
    *Sum = Counts::makeEmpty(*Layout);
  // Its thread may be running. What is added must be what is remembered.
  Counts Now = !Sum || *Sum ? Contents.copy() : Counts();
  if (!Now)
    return;
  if (Sum)
    Sum->add(Now, Baseline);
  Baseline.destroy();
  Baseline = Now;
}

bool Shard::moveToMemory(ProfileFile &File) {
  if (IsInFile && File.giveBack(Contents, Place, Baseline))
    IsInFile = false;
  return !IsInFile;
}

bool Shard::moveToFile(ProfileFile &File) {
  MappedShard Mapped = File.take(Contents.bytes());
  if (!Mapped.Contents)
    return false;
  adopt(Mapped);
  replaceWithZeros(Caches, cachesSize(*Layout));
  return true;
}

void Shard::replaceWithEmpty() {
  replaceWithZeros(Contents.bytes(), Layout->size());
  replaceWithZeros(Caches, cachesSize(*Layout));
  Layout->format(Contents.bytes());
  Baseline.destroy();
  IsInFile = false;
}

template <typename T> static void swap(T &Left, T &Right) {
  T Kept = Left;
  Left = Right;
  Right = Kept;
}

void Shard::swapContents(Shard &Other) {
  swap(Contents, Other.Contents);
  swap(Baseline, Other.Baseline);
  swap(Caches, Other.Caches);
  swap(Distances, Other.Distances);
  swap(Place, Other.Place);
  swap(IsInFile, Other.IsInFile);
}

} // namespace xpgo::runtime
