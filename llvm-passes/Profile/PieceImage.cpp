//===- PieceImage.cpp - One raw profile, in memory ------------------------===//

#include "Profile/PieceImage.h"

using namespace llvm;

namespace xpgo {

Error PieceImage::load(SparseFile &File, uint64_t Offset, uint64_t NewSize,
                       endianness NewOrder) {
  if (NewSize > Capacity) {
    // Pages that are never written take no memory.
    Memory.reset(static_cast<char *>(std::calloc(NewSize, 1)));
    Capacity = Memory ? NewSize : 0;
  } else {
    for (auto [Begin, End] : Filled)
      std::memset(Memory.get() + Begin, 0, End - Begin);
  }
  Filled.clear();
  Size = std::min(NewSize, Capacity);
  Order = NewOrder;
  if (Size < NewSize)
    return createStringError("it is too large for the memory that is left");

  File.forEachRun(Offset, Offset + Size, [&](uint64_t At, StringRef Run) {
    std::memcpy(Memory.get() + (At - Offset), Run.data(), Run.size());
    Filled.emplace_back(At - Offset, At - Offset + Run.size());
  });
  return Error::success();
}

} // namespace xpgo
