//===- ShardPool.cpp - This build's shards in an open profile -------------===//

#include "ShardPool.h"
#include "Fingerprints.h"
#include "SiteRewrite.h"
#include <errno.h>
#include <string.h>

namespace xpgo::runtime {

/// A build's fingerprints come before its first shard, and only there.
bool ShardPool::introduceBuild() {
  Fingerprints Profile(Layout);
  Piece Added;
  return !Profile.bytes() || extend(Profile.bytes(), Profile.size(), Added);
}

bool ShardPool::addEmpty(const ShardLayout &Kind, Tag::RoleKind Role,
                         Piece &Added) {
  Counts Empty = Counts::makeEmpty(Kind);
  if (!Empty)
    return false;
  Empty.tag().Role = Role;
  bool Done = extend(Empty.bytes(), Kind.size(), Added);
  Empty.destroy();
  return Done;
}

bool ShardPool::fill() {
  Piece Added;
  return introduceBuild() && addEmpty(Layout, Tag::Counting, Added);
}

bool ShardPool::lockFree(const ShardLayout &Kind, uint64_t Budget,
                         Piece &Found) {
  bool IsKnownBuild = Found.Offset != 0;
  bool IsFirst = !IsKnownBuild && !Kind.isAnnex();
  while (advance(Found)) {
    IsKnownBuild |= isOurs(Found);
    if (Found.Label.Role != Tag::Counting || Found.Offset % pageSize() ||
        !isIntact(Found, Kind))
      continue;
    if (tryLock(Found.lockByte()))
      return true;
    IsFirst = false;
  }
  if (state() != Ready || (!IsKnownBuild && !introduceBuild()))
    return false;
  // Leave room for the overflow shard. Each build may have its first.
  return (IsFirst || about().Size + 2 * Kind.size() <= Budget) &&
         addEmpty(Kind, Tag::Counting, Found) && tryLock(Found.lockByte());
}

bool ShardPool::claim(const ShardLayout &Kind, uint64_t Budget, Piece &Found) {
  return lockFree(Kind, Budget, Found) && moveOldBits(Kind, Found);
}

bool ShardPool::keepBits(Span<uint8_t> Bits) {
  Piece Found;
  bool Exists = false;
  while (!Exists && advance(Found))
    Exists = Found.Label.Role == Tag::Overflow && isIntact(Found, Layout);
  if (state() != Ready || (!Exists && !addEmpty(Layout, Tag::Overflow, Found)))
    return false;
  uint64_t Offset = Found.Offset + Layout.offsetOf(format::Bitmaps);
  auto *Kept = allocate<uint8_t>(Bits.size());
  bool Done = Kept && read(Offset, Kept, Bits.size()) &&
              (!addBits({Kept, Kept + Bits.size()}, Bits.Begin) ||
               write(Offset, Kept, Bits.size()));
  release(Kept, Bits.size());
  return Done;
}

/// Otherwise they could not be told from the bits that this run sets.
bool ShardPool::moveOldBits(const ShardLayout &Kind, const Piece &Found) {
  size_t Size = Kind.header().NumBitmapBytes;
  if (!Size)
    return true;
  uint64_t Offset = Found.Offset + Kind.offsetOf(format::Bitmaps);
  auto *Old = allocate<uint8_t>(Size);
  bool Done = Old && read(Offset, Old, Size);
  if (Done && hasBits({Old, Old + Size}))
    Done = keepBits({Old, Old + Size}) &&
           write(Offset, memset(Old, 0, Size), Size);
  release(Old, Size);
  return Done;
}

Counts ShardPool::readShard(const ShardLayout &Kind, const Piece &Found) const {
  Counts Copy(Kind, allocate<char>(Kind.size()));
  if (!Copy)
    errno = ENOMEM;
  else if (!read(Found.Offset, Copy.bytes(), Kind.size()))
    Copy.destroy();
  return Copy;
}

static size_t distance(const void *From, const void *To) {
  return static_cast<const char *>(To) - static_cast<const char *>(From);
}

/// A kill can cut a write between pages, so a site that is on two goes first,
/// word by word.
bool ShardPool::writeSplitSites(Counts Shard, const Piece &Found) const {
  size_t Page = pageSize();
  bool Done = true;
  for (const format::FunctionRecord *Function : Layout.records().all()) {
    for (uint32_t Index = 0; Index < Function->NumCallSites; ++Index) {
      format::CallSite Old, &New = Shard.callSite(*Function, Index);
      uint64_t Offset = Found.Offset + distance(Shard.bytes(), &New);
      if (Offset % Page + sizeof(Old) <= Page)
        continue;
      if (!read(Offset, &Old, sizeof(Old)))
        return false;
      rewrite(Old, New, [&](uint64_t &Word) {
        Done = Done && write(Offset + distance(&Old, &Word), &Word, 8);
      });
    }
  }
  return Done;
}

bool ShardPool::writeShard(Counts Shard, const Piece &Found) const {
  // The header goes last: it may announce new records.
  constexpr size_t Head = sizeof(raw::Header);
  return writeSplitSites(Shard, Found) &&
         write(Found.Offset + Head, Shard.bytes() + Head,
               Shard.layout().size() - Head) &&
         write(Found.Offset, Shard.bytes(), Head);
}

bool ShardPool::add(Counts More) {
  Piece Found;
  bool IsKnownBuild = false;
  bool NeedsAnnex = false;
  while (advance(Found)) {
    IsKnownBuild |= isOurs(Found);
    bool AsAnnex = NeedsAnnex || Found.Label.Size != Layout.size();
    const ShardLayout &Kind = AsAnnex ? Layout.annex() : Layout;
    if (!isIntact(Found, Kind) || !tryLock(Found.lockByte()))
      continue;
    Counts Sum = readShard(Kind, Found);
    NeedsAnnex = Sum && Sum.needsAnnexFor(More);
    bool Done =
        Sum && !NeedsAnnex && (!Sum.add(More) || writeShard(Sum, Found));
    // Before the file's own lock goes, or the next writer would add a shard.
    unlock(Found.lockByte());
    Sum.destroy();
    if (!NeedsAnnex)
      return Done;
  }
  if (state() != Ready || (!IsKnownBuild && !introduceBuild()))
    return false;
  Counts Wide = NeedsAnnex ? More.widened() : Counts();
  Counts New = Wide ? Wide : More;
  New.tag().Role = Tag::Overflow;
  bool Done = extend(New.bytes(), New.layout().size(), Found);
  Wide.destroy();
  return Done;
}

bool ShardPool::isUnused() {
  Counts Sum = Counts::makeEmpty(Layout);
  bool Unused = static_cast<bool>(Sum);
  for (Piece Found; Unused && advance(Found);) {
    if (isOurs(Found) && Found.Label.Role == Tag::Fingerprints)
      continue;
    const ShardLayout &Kind =
        Found.Label.Size == Layout.size() ? Layout : Layout.annex();
    Counts Shard = isIntact(Found, Kind) && tryLock(Found.lockByte())
                       ? readShard(Kind, Found)
                       : Counts();
    Unused = Shard && !Sum.add(Shard);
    Shard.destroy();
  }
  Sum.destroy();
  return Unused && state() == Ready;
}

} // namespace xpgo::runtime
