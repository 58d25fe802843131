//===- PieceImage.h - One raw profile, in memory --------------------------===//

#ifndef XPGO_PROFILE_PIECEIMAGE_H
#define XPGO_PROFILE_PIECEIMAGE_H

#include "Profile/ByteReader.h"
#include "Profile/SparseFile.h"

namespace xpgo {

/// It is used for one piece after another, and each costs only as much time as
/// it has bytes that are not zero.
class PieceImage {
public:
  using Range = std::pair<uint64_t, uint64_t>;

  llvm::Error load(SparseFile &File, uint64_t Offset, uint64_t NewSize,
                   llvm::endianness NewOrder);

  uint64_t size() const { return Size; }
  /// All else is zero.
  llvm::ArrayRef<Range> filled() const { return Filled; }

  /// It has fewer bytes than \p Length if the image ends first.
  ByteReader at(uint64_t Offset, uint64_t Length = UINT64_MAX) const {
    return ByteReader(bytes(Offset, Length), Order);
  }
  llvm::StringRef bytes(uint64_t Offset, uint64_t Length) const {
    return llvm::StringRef(Memory.get(), Size).substr(Offset, Length);
  }
  /// Zero beyond the end.
  uint64_t word(uint64_t Offset) const {
    return Offset + 8 <= Size
               ? llvm::support::endian::read64(Memory.get() + Offset, Order)
               : 0;
  }

private:
  std::unique_ptr<char, void (*)(void *)> Memory{nullptr, std::free};
  uint64_t Capacity = 0;
  uint64_t Size = 0;
  llvm::endianness Order = llvm::endianness::little;
  std::vector<Range> Filled;
};

} // namespace xpgo

#endif
