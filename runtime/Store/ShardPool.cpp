//===- ShardPool.cpp - This build's pieces in a profile file --------------===//

#include "ShardPool.h"
#include "../Counts/Fingerprints.h"
#include "../Counts/ForeignNames.h"
#include "../Counts/Skeleton.h"
#include "../Platform/Memory.h"
#include "../Platform/Thread.h"

using namespace xpgo::format;

namespace xpgo::runtime {

bool ShardPool::isOurs(const Piece &Found) const {
  return Found.TagOffset && Found.Label.Signature == Shape->signature();
}

/// And can be mapped: a file that was joined to another may have moved it.
bool ShardPool::holdsCounts(const Piece &Found) const {
  return isOurs(Found) && Found.Label.Role != Tag::Fingerprints &&
         Found.Label.Role != Tag::Baseline && Found.Size >= Shape->size() &&
         Found.Offset % mappingAlignment() == 0;
}

void ShardPool::note(Walk &Current) const {
  const Piece &Found = Current.At;
  Current.NumShards += holdsCounts(Found);
  if (isOurs(Found) && Found.Label.Role == Tag::Fingerprints)
    Current.HasFingerprints |= !Found.IsCovered;
  else if (holdsCounts(Found) && Found.Label.HasRecords)
    Current.WholeBytes += Found.Size;
}

bool ShardPool::advance(PieceFile &Open, Walk &Current) const {
  if (!Open.advance(Current.At))
    return false;
  note(Current);
  return true;
}

/// If a kill comes in between, the others find it to be of no file.
void ShardPool::Search::moveTo(const Walk &Next) {
  uint64_t Inode = In.Inode;
  In.Inode = 0;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  Place = Next;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  In.Inode = Inode;
}

void ShardPool::searchAfresh() {
  release(__atomic_exchange_n(&Shared, nullptr, __ATOMIC_RELAXED),
          sizeof(Search));
}

ShardPool::Search *ShardPool::searchIn(const PieceFile &Open) {
  const FileStatus &About = Open.about();
  if (Shared && Shared->In.Inode && Shared->In == About.Identity &&
      Shared->Place.At.end() <= About.Size)
    return Shared;
  searchAfresh();
  Shared = reinterpret_cast<Search *>(allocateShared(sizeof(Search)));
  if (Shared) {
    Shared->In = About.Identity;
    Shared->Founder = processId();
  }
  return Shared;
}

bool ShardPool::isWithinBudget(const PieceFile &Open,
                               const Walk &Current) const {
  uint64_t Wanted = Current.WholeBytes + Shape->size();
  return !Current.WholeBytes ||
         (Wanted <= Budget && (!SparesDisk || Wanted <= Open.freeSpace() / 3));
}

/// Reserving every covered piece could fill the disk, or memory on tmpfs. But
/// a write to a hole on a full disk is a SIGBUS, so it is left only where there
/// is plenty of room.
static bool needsReserving(const File &Open, size_t Size) {
  constexpr uint64_t Cheap = 1 << 20, Plenty = 256 << 20;
  return Size <= Cheap || Open.freeSpace() < Plenty + Size;
}

static bool addWhole(PieceFile &Open, Piece &Last, size_t Size,
                     size_t NumZeroBytes, Tag::RoleKind Role,
                     FunctionRef<void(char *)> Write) {
  size_t Room = Size;
  char *Bytes = allocateDense(Room);
  if (!Bytes)
    return Open.fail(PieceFile::Failed);
  Write(Bytes);
  size_t Counters = reinterpret_cast<raw::Header *>(Bytes)->countersOffset();
  Tag Label = reinterpret_cast<Tag *>(Bytes + Counters)[-1];
  Label.Role = Role;
  Label.IsUsed = Tag::Unused;
  bool Done = Open.add({Size, Counters, Label, Bytes, NumZeroBytes}, Last);
  release(Bytes, Room);
  return Done;
}

bool ShardPool::addFingerprints(PieceFile &Open, Walk &Current) const {
  if (Current.HasFingerprints)
    return true;
  Fingerprints Prints(*Shape);
  Current.HasFingerprints =
      !Prints.size() ||
      addWhole(Open, Current.At, Prints.size(), 0, Tag::Fingerprints,
               [&](char *Bytes) { Prints.write(Bytes); });
  return Current.HasFingerprints;
}

bool ShardPool::add(PieceFile &Open, Walk &Current, Tag::RoleKind Role,
                    bool IsWhole) const {
  if (Open.state() != PieceFile::Ready || !addFingerprints(Open, Current))
    return false;
  size_t Size = Shape->size(), First = Shape->offsetOf(Counters);
  Tag Label = {Tag::CurrentMagic, Shape->signature(), 0, 0, Role, 0, 0, 0};
  bool Done = IsWhole
                  ? addWhole(Open, Current.At, Size,
                             Shape->header().namesOffset() - First, Role,
                             [&](char *Bytes) { writeSkeleton(*Shape, Bytes); })
                  : Open.add({Size, First, Label, nullptr, 0,
                              needsReserving(Open, Size)},
                             Current.At);
  if (Done)
    note(Current);
  return Done;
}

bool ShardPool::fill(PieceFile &Open, Tag::RoleKind Role) {
  Walk Empty;
  return add(Open, Empty, Role, /*IsWhole=*/true);
}

/// It takes over \p Pin.
MappedShard ShardPool::map(PieceFile &Open, const Piece &Found,
                           char *Pin) const {
  size_t Size = Shape->size();
  auto MapAt = [&](uint64_t Offset, bool IsSparse) -> char * {
    // A copy of the file may have got holes where it had zeros.
    if ((!IsSparse || needsReserving(Open, Size)) &&
        !Open.reserve(Offset, Size))
      return nullptr;
    return Open.map(Offset, Size, IsSparse);
  };
  MappedShard Mapped = {nullptr,
                        nullptr,
                        Pin,
                        Open.about().Identity,
                        Found.Offset,
                        Found.IsCovered,
                        Found.Label.IsUsed != Tag::Unused};
  uint64_t Distance = Found.Label.BaselineDistance;
  if (Distance > Open.about().Size - Found.Offset - Size)
    Open.fail(PieceFile::Alien);
  else
    Mapped.Bytes = MapAt(Found.Offset, !Found.Label.HasRecords);
  if (Mapped.Bytes && Distance && Found.IsCovered)
    Mapped.Baseline = MapAt(Found.Offset + Distance, /*IsSparse=*/true);
  if (!Mapped.Bytes || (Distance && Found.IsCovered && !Mapped.Baseline))
    Mapped.release(*Shape);
  return Mapped;
}

MappedShard ShardPool::claim(PieceFile &Open, bool Checks) {
  Search *Known = searchIn(Open);
  if (!Known)
    return {};
  Walk Current = Known->Place, Before;
  const Piece &Found = Current.At;
  char *Pin = nullptr;
  Claims::Outcome Claim = Claims::Busy;
  auto TryToClaim = [&] {
    Claim = Holders.take(Open, Found.Offset, Pin);
    // One that was never used is safe without a claim, if none follows us.
    return Claim == Claims::Taken ||
           (Claim == Claims::Impossible && Found.Label.IsUsed == Tag::Unused);
  };
  auto SearchToEnd = [&] {
    for (Before = Current; advance(Open, Current); Before = Current)
      if (holdsCounts(Found) && Found.Label.Role == Tag::Shard &&
          Found.Label.IsUsed != Tag::Unclaimed &&
          !(Found.IsCovered && isWithinBudget(Open, Current)) && TryToClaim())
        return true;
    return false;
  };
  constexpr uint64_t ShardsPerClaim = 16;
  bool IsFound = SearchToEnd();
  if (!IsFound && Open.state() == PieceFile::Ready &&
      Known->NumClaims * ShardsPerClaim > Current.NumShards) {
    Known->NumClaims = 0;
    Current = {};
    IsFound = SearchToEnd();
  }
  if (!IsFound) {
    if (!add(Open, Current, Tag::Shard, isWithinBudget(Open, Current)))
      return {};
    TryToClaim();
  }

  MappedShard Mapped = map(Open, Found, Pin);
  if (Checks && Mapped.Bytes && Mapped.HasEarlierCounts && !Mapped.IsCovered &&
      !isSkeletonIntact(*Shape, Mapped.Bytes)) {
    Open.fail(PieceFile::Alien);
    Mapped.release(*Shape);
  }
  if (!Mapped.Bytes)
    return {};
  if (uint32_t Use = Claim == Claims::Taken ? Tag::Used : Tag::Unclaimed;
      Use != Found.Label.IsUsed)
    Counts(*Shape, Mapped.Bytes).tag().IsUsed = Use;
  Open.touch();
  ++Known->NumClaims;
  Known->HasCovered |= Found.IsCovered;
  Known->moveTo(Before);
  return Mapped;
}

bool ShardPool::cover(PieceFile &Open, MappedShard &Shard) {
  Search *Known = Open.about().Identity == Shard.In ? searchIn(Open) : nullptr;
  if (!Known)
    return false;
  Known->HasCovered = true;
  Tag &Label = Counts(*Shape, Shard.Bytes).tag();
  if (!Label.BaselineDistance) {
    Walk Current = Known->Place;
    while (advance(Open, Current)) {
    }
    if (!add(Open, Current, Tag::Baseline, /*IsWhole=*/false))
      return false;
    Label.BaselineDistance = Current.At.Offset - Shard.Offset;
    Known->moveTo(Current);
  }
  if (!Shard.Baseline)
    Shard.Baseline = Open.map(Shard.Offset + Label.BaselineDistance,
                              Shape->size(), /*IsSparse=*/true);
  Shard.IsCovered |= Shard.Baseline && Open.cover(Shard.Offset, Label.Size,
                                                  Shape->offsetOf(Counters));
  return Shard.IsCovered && Shard.Baseline;
}

bool ShardPool::addToSum(PieceFile &Open, FunctionRef<void(Counts)> Add) {
  Walk Current;
  const Piece &Found = Current.At;
  bool IsFound = false;
  while (!IsFound && advance(Open, Current))
    IsFound =
        holdsCounts(Found) && Found.Label.Role == Tag::Sum && !Found.IsCovered;
  if (!IsFound && !add(Open, Current, Tag::Sum, /*IsWhole=*/true))
    return false;
  Open.letOthersIn();
  if (!Open.waitForLock(Found.Offset + 1))
    return Open.fail(PieceFile::Stuck);

  MappedShard Sum = map(Open, Found, nullptr);
  // Where the file cannot be mapped, a copy is read and written back.
  Pages Copy(Sum.Bytes ? 0 : Shape->size());
  char *Bytes = Sum.Bytes ? Sum.Bytes : Copy.Bytes;
  bool Done = Bytes && Open.read(Found.Offset, Copy.Bytes, Copy.Size);
  if (Done && IsFound && !isSkeletonIntact(*Shape, Bytes))
    Done = Open.fail(PieceFile::Alien);
  if (Done) {
    Add({*Shape, Bytes});
    Open.touch();
    Done = Open.write(Found.Offset, Copy.Bytes, Copy.Size);
  }
  if (!Done && Open.state() == PieceFile::Ready)
    Open.fail(PieceFile::Failed);
  Sum.release(*Shape);
  Open.unlock(Found.Offset + 1);
  return Done;
}

void ShardPool::renew(PieceFile &Open, const MappedShard &Drained) const {
  Counts Live(*Shape, Drained.Bytes), Baseline(*Shape, Drained.Baseline);
  Tag &Label = Live.tag();
  size_t First = Shape->offsetOf(Counters), Size = Shape->size();
  // Readers must not see it without its baseline.
  __atomic_store_n(&Label.Role, Tag::Muted, __ATOMIC_SEQ_CST);
  if (Baseline) {
    Drained.transfer({Baseline, {}, {}, Transfer::Rewind}, *Shape, Open);
    Drained.transfer({Live, {}, {}, Transfer::Rewind}, *Shape, Open);
    Open.punch(Drained.Offset + Label.BaselineDistance + First, Size - First);
  }
  if (size_t Room = Shape->roomOffset();
      !Label.HasRecords &&
      Open.punch(Drained.Offset + Room, Shape->tagOffset() - Room))
    Open.punch(Drained.Offset + First, Size - First);
  __atomic_store_n(&Label.Role, Tag::Shard, __ATOMIC_SEQ_CST);
  if (Label.HasRecords)
    Open.write(Drained.Offset, &Shape->header(), sizeof(raw::Header));
  else
    Label.IsUsed = Tag::Unused;
}

bool ShardPool::recycle(PieceFile &Open, Counts Sum) {
  // A child's exit need not walk over the file. Its founder's will.
  if (Search *Known = searchIn(Open);
      Known && Known->Founder != processId() && !Known->HasCovered)
    return false;
  bool HasGained = false;
  for (Piece Found; Open.advance(Found);) {
    char *Pin = nullptr;
    if (!holdsCounts(Found) || !Found.IsCovered ||
        Found.Label.Role == Tag::Sum || Found.Label.IsUsed == Tag::Unclaimed ||
        (Found.Label.IsUsed == Tag::Unused && !Found.Label.HasRecords) ||
        Holders.take(Open, Found.Offset, Pin) != Claims::Taken)
      continue;
    MappedShard Left = map(Open, Found, Pin);
    if (!Left.Bytes)
      break;
    Counts Live(*Shape, Left.Bytes), Baseline(*Shape, Left.Baseline);
    if (Found.Label.Role == Tag::Shard) {
      copyForeignNames(Sum, Live);
      HasGained |=
          Left.transfer({Live, Baseline, Sum,
                         Baseline ? Transfer::Advance : Transfer::Rewind},
                        *Shape, Open);
    }
    renew(Open, Left);
    Left.release(*Shape);
  }
  return HasGained;
}

bool ShardPool::isUnused(PieceFile &Open) const {
  bool IsEmpty = true;
  for (Piece Found; IsEmpty && Open.advance(Found);) {
    IsEmpty = isOurs(Found) && Found.Label.IsUsed != Tag::Unclaimed;
    if (!IsEmpty || Found.Label.Role == Tag::Fingerprints ||
        Found.Label.Role == Tag::Baseline)
      continue;
    MappedShard Shard =
        holdsCounts(Found) ? map(Open, Found, nullptr) : MappedShard();
    IsEmpty = Shard.Bytes && !Shard.transfer({{*Shape, Shard.Bytes},
                                              {*Shape, Shard.Baseline},
                                              {},
                                              Transfer::Keep},
                                             *Shape, Open);
    Shard.release(*Shape);
  }
  return IsEmpty && Open.state() == PieceFile::Ready;
}

} // namespace xpgo::runtime
