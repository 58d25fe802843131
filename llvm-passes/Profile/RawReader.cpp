//===- RawReader.cpp - Add up the pieces of raw files ---------------------===//
//
// 1. Add the whole pieces whose records are sound.
// 2. Add the other whole ones. A sound shard of the same build can stand in for
//    their records, and then no count is lost.
// 3. Add the covered shards, which have no records of their own.
//
//===----------------------------------------------------------------------===//

#include "Profile/RawReader.h"
#include "Profile/ShardCounts.h"

using namespace llvm;
using xpgo::format::Tag;

namespace xpgo {

/// In version 1, the shards of one build differ in their records.
static bool sharesLayout(const RawPiece &Piece) {
  return Piece.Tag.Magic == Tag::CurrentMagic &&
         Piece.Tag.Role != Tag::Fingerprints;
}

/// Fingerprints have their build's signature too, and damage can change a role.
static std::pair<uint64_t, uint64_t> buildOf(const RawPiece &Piece) {
  return {Piece.Tag.Signature, Piece.Sections.Counters};
}

static bool haveSameTarget(const RawPiece &Left, const RawPiece &Right) {
  return Left.PointerSize == Right.PointerSize && Left.Order == Right.Order;
}

void RawReader::addFirstOfLayout(RawLayout &Layout, Damage &Found) {
  Table.addKind(kindOf(Layout.Piece.Header.Version));
  addShardCounts({Image}, Layout, WithZeros::Yes, Table, Found);
}

bool RawReader::addIfSound(SparseFile &File, const RawPiece &Piece,
                           Damage &Found) {
  if (errorToBool(Image.load(File, Piece.Offset, Piece.Size, Piece.Order)))
    return false;
  LayoutPtr &Layout =
      Known[{Piece.Tag.Signature, Piece.Tag.Role == Tag::Fingerprints}];
  if (Piece.isXpgos() && Layout && Layout->describes(Piece, Image)) {
    addShardCounts({Image}, *Layout, WithZeros::No, Table, Found);
  } else {
    Damage Own;
    auto Read = expectedToOptional(RawLayout::read(Piece, Image, Table, Own));
    if (!Read || !Own.empty() || Piece.IsCut)
      return false;
    Layout = std::make_shared<RawLayout>(std::move(*Read));
    addFirstOfLayout(*Layout, Found);
  }
  if (sharesLayout(Piece)) {
    LayoutPtr &First = InFile[buildOf(Piece)];
    if (!First)
      First = Layout;
    else if (First != Layout && !First->describes(Piece, Image))
      Found.note(createStringError("its shards of one build differ"));
  }
  return true;
}

Error RawReader::addDamaged(SparseFile &File, const RawPiece &Piece,
                            Damage &Found) {
  if (Error Problem = Image.load(File, Piece.Offset, Piece.Size, Piece.Order))
    return Problem;
  LayoutPtr Unshared;
  LayoutPtr &Best = sharesLayout(Piece) ? InFile[buildOf(Piece)] : Unshared;
  if (Best && Best->Damaged.empty() && haveSameTarget(Best->Piece, Piece)) {
    Found.note(Piece.IsCut ? cutShort() : corrupt("record"));
    addShardCounts({Image}, *Best, WithZeros::No, Table, Found);
    return Error::success();
  }

  auto Read = RawLayout::read(Piece, Image, Table, Found);
  if (!Read)
    return Read.takeError();
  for (FunctionSum *Function : Read->Damaged)
    if (Function)
      Function->IsDamaged = true;
  addFirstOfLayout(*Read, Found);
  if (!Best || Read->Damaged.size() < Best->Damaged.size())
    Best = std::make_shared<RawLayout>(std::move(*Read));
  return Error::success();
}

Error RawReader::addCovered(SparseFile &File, const RawPiece &Piece,
                            Damage &Found) {
  RawLayout *Layout = InFile[buildOf(Piece)].get();
  if (!Layout) {
    // A kill can leave a build's first shard unfinished, before any count.
    if (!Piece.Tag.IsUsed || Piece.DataSize <= Piece.Sections.Counters)
      return Error::success();
    return createStringError("it has lost the records of a shard's build");
  }
  if (!haveSameTarget(Layout->Piece, Piece))
    return corrupt("header");

  if (Error Problem = Image.load(File, Piece.Offset, Piece.Size, Piece.Order))
    return Problem;
  Shard Counts{Image};
  if (Piece.Tag.BaselineDistance) {
    if (Error Problem =
            Baseline.load(File, Piece.Offset + Piece.Tag.BaselineDistance,
                          Piece.BaselineSize, Piece.Order))
      return Problem;
    Counts.Baseline = &Baseline;
  }
  addShardCounts(Counts, *Layout, WithZeros::No, Table, Found);
  return Error::success();
}

void RawReader::add(SparseFile &File, ArrayRef<RawPiece> Pieces,
                    Damage &Found) {
  InFile.clear();
  std::vector<const RawPiece *> Damaged, Covered;
  for (const RawPiece &Piece : Pieces)
    if (Piece.isCovered())
      Covered.push_back(&Piece);
    else if (!addIfSound(File, Piece, Found))
      Damaged.push_back(&Piece);
  for (const RawPiece *Piece : Damaged)
    if (Error Problem = addDamaged(File, *Piece, Found))
      Found.leaveOutBytes(Piece->Size, std::move(Problem));
  for (const RawPiece *Piece : Covered)
    if (Error Problem = addCovered(File, *Piece, Found))
      Found.leaveOutBytes(Piece->Size, std::move(Problem));
}

} // namespace xpgo
