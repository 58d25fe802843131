//===- RawReader.cpp - Add up the pieces of raw files ---------------------===//

#include "Profile/RawReader.h"
#include "Profile/ShardCounts.h"

using namespace llvm;
using xpgo::format::Tag;

namespace xpgo {

Expected<RawReader::LayoutPtr>
RawReader::addWhole(SparseFile &File, const RawPiece &Piece, Damage &Found) {
  if (Error Problem = Image.load(File, Piece.Offset, Piece.Size, Piece.Order))
    return Problem;
  LayoutPtr &Last =
      Known[{Piece.Tag.Signature, Piece.Tag.Role == Tag::Fingerprints}];
  if (Piece.isXpgos() && Last && Last->describes(Piece, Image)) {
    addShardCounts({Image}, *Last, WithZeros::No, Table, Found);
    return Last;
  }

  auto Read = RawLayout::read(Piece, Image, Table, Found);
  if (!Read)
    return Read.takeError();
  auto Layout = std::make_shared<RawLayout>(std::move(*Read));
  Table.addKind(kindOf(Piece.Header.Version));
  addShardCounts({Image}, *Layout, WithZeros::Yes, Table, Found);
  if (Piece.isXpgos() && !Piece.IsCut && !Layout->NumDamaged)
    Last = Layout;
  return Layout;
}

Error RawReader::addCovered(SparseFile &File, const RawPiece &Piece,
                            RawLayout *Layout, Damage &Found) {
  if (!Layout) {
    // A kill can leave a build's first shard unfinished, before any count.
    if (!Piece.Tag.IsUsed || Piece.DataSize <= Piece.Sections.Counters)
      return Error::success();
    return createStringError("it has lost the records of a shard's build");
  }
  const RawPiece &Whole = Layout->Piece;
  if (Piece.Header.Magic != Whole.Header.Magic || Piece.Order != Whole.Order ||
      Piece.Sections.Counters != Whole.Sections.Counters)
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
  // For each signature, the least damaged of this file's whole shards.
  std::map<uint64_t, LayoutPtr> Layouts;
  for (const RawPiece &Piece : Pieces) {
    if (Piece.isCovered())
      continue;
    Expected<LayoutPtr> Layout = addWhole(File, Piece, Found);
    if (!Layout) {
      Found.leaveOutBytes(Piece.Size, Layout.takeError());
    } else if (Piece.Tag.Magic == Tag::CurrentMagic &&
               Piece.Tag.Role != Tag::Fingerprints) {
      LayoutPtr &Best = Layouts[Piece.Tag.Signature];
      if (!Best || (*Layout)->NumDamaged <= Best->NumDamaged)
        Best = *Layout;
    }
  }
  for (const RawPiece &Piece : Pieces)
    if (Piece.isCovered())
      if (Error Problem = addCovered(File, Piece,
                                     Layouts[Piece.Tag.Signature].get(), Found))
        Found.leaveOutBytes(Piece.Size, std::move(Problem));
}

} // namespace xpgo
