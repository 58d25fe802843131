//===- RawReader.h - Add up the pieces of raw files -----------------------===//

#ifndef XPGO_PROFILE_RAWREADER_H
#define XPGO_PROFILE_RAWREADER_H

#include "Profile/RawLayout.h"

namespace xpgo {

/// It reads a build's records once, however many shards and files repeat them.
class RawReader {
public:
  explicit RawReader(FunctionTable &Table) : Table(Table) {}

  void add(SparseFile &File, llvm::ArrayRef<RawPiece> Pieces, Damage &Found);

private:
  using LayoutPtr = std::shared_ptr<RawLayout>;

  bool addIfSound(SparseFile &File, const RawPiece &Piece, Damage &Found);
  llvm::Error addDamaged(SparseFile &File, const RawPiece &Piece,
                         Damage &Found);
  llvm::Error addCovered(SparseFile &File, const RawPiece &Piece,
                         Damage &Found);
  void addFirstOfLayout(RawLayout &Layout, Damage &Found);

  FunctionTable &Table;
  PieceImage Image, Baseline;
  /// The last sound layout of each signature, by whether it is that of the
  /// fingerprints.
  std::map<std::pair<uint64_t, bool>, LayoutPtr> Known;
  /// For each build, that of the present file's least damaged whole shard.
  std::map<std::pair<uint64_t, uint64_t>, LayoutPtr> InFile;
};

} // namespace xpgo

#endif
