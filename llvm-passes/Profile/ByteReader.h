//===- ByteReader.h - Read untrusted bytes --------------------------------===//

#ifndef XPGO_PROFILE_BYTEREADER_H
#define XPGO_PROFILE_BYTEREADER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

namespace xpgo {

/// Reading past the end gives zeros and sets failed(), so that a parser need
/// only ask once.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes,
                      llvm::endianness Order = llvm::endianness::little)
      : Bytes(Bytes), Order(Order) {}

  bool failed() const { return Failed; }
  uint64_t position() const { return Position; }
  uint64_t remaining() const { return Bytes.size() - Position; }

  llvm::StringRef take(uint64_t Count, uint64_t Size = 1) {
    Failed |= Count > remaining() / Size;
    if (Failed)
      return {};
    Position += Count * Size;
    return Bytes.slice(Position - Count * Size, Position);
  }

  /// A reader of the next \p Size bytes alone.
  ByteReader nested(uint64_t Size) {
    ByteReader Part(take(Size), Order);
    Part.Failed = Failed;
    return Part;
  }

  template <typename Number = uint64_t> Number read() {
    llvm::StringRef Field = take(sizeof(Number));
    return Failed ? 0
                  : llvm::support::endian::read<Number>(Field.data(), Order);
  }

  uint64_t readVariable() {
    unsigned Size = 0;
    const char *Problem = nullptr;
    uint64_t Value = llvm::decodeULEB128(Bytes.bytes_begin() + Position, &Size,
                                         Bytes.bytes_end(), &Problem);
    Failed |= Problem != nullptr;
    take(Size);
    return Failed ? 0 : Value;
  }

  void alignTo8() { take(-Position % 8); }

private:
  llvm::StringRef Bytes;
  llvm::endianness Order;
  uint64_t Position = 0;
  bool Failed = false;
};

inline ByteReader readerAt(llvm::StringRef Bytes, uint64_t Offset) {
  ByteReader In(Bytes);
  In.take(Offset);
  return In;
}

} // namespace xpgo

#endif
