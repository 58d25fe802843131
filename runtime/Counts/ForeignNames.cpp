//===- ForeignNames.cpp - A shard's room for other binaries' functions ----===//

#include "ForeignNames.h"

namespace xpgo::runtime {

static Span<raw::Record> roomOf(Counts Shard) {
  const Layout &Shape = Shard.layout();
  auto *First =
      reinterpret_cast<raw::Record *>(Shard.bytes() + Shape.roomOffset());
  return {First, First + Shape.room()};
}

static uint64_t &namesUsed(Counts Shard) {
  return *reinterpret_cast<uint64_t *>(Shard.bytes() +
                                       Shard.layout().namesUsedOffset());
}

/// Returns false if the name does not fit.
static bool take(Counts Shard, raw::Record &Free, uint32_t Id,
                 const ForeignFunction &Function) {
  const Layout &Shape = Shard.layout();
  uint64_t &Used = namesUsed(Shard);
  // A zero must follow the last separator, or readers would see an empty name.
  if (format::growth(Shape.nameRoomSize(), Used) < Function.NameSize + 2)
    return false;
  size_t Offset = Shape.nameRoomOffset() + Used;
  Used += Function.NameSize + 1;
  copyBytes(Shard.bytes() + Offset, Function.Name, Function.NameSize);
  Shard.bytes()[Offset + Function.NameSize] = raw::NameSeparator;
  Free.NameOffset = Offset;
  Free.Bitmap = Function.NameSize;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  Free.NameHash = Function.NameHash;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  Free.Function = Id;
  return true;
}

uint32_t nameForeign(Counts Shard, const ForeignFunction &Function) {
  constexpr size_t MaxProbes = 128;
  uint32_t Id = format::ForeignIdBit | Function.NameHash % format::ForeignIdBit;
  Span<raw::Record> Room = roomOf(Shard);
  for (size_t Probe = 0; Probe < min(MaxProbes, Room.size()); ++Probe) {
    raw::Record &Record = Room.Begin[(Id + Probe) % Room.size()];
    if (Record.Function == Id)
      return Record.NameHash == Function.NameHash ? Id : 0;
    if (!Record.Function)
      return take(Shard, Record, Id, Function) ? Id : 0;
  }
  return 0;
}

void copyForeignNames(Counts To, Counts From) {
  if (!namesUsed(From))
    return;
  size_t Size = From.layout().size();
  for (const raw::Record &Record : roomOf(From))
    if (Record.Function && Record.Bitmap && Record.NameOffset < Size &&
        Record.Bitmap <= Size - Record.NameOffset)
      nameForeign(To, {Record.NameHash, From.bytes() + Record.NameOffset,
                       Record.Bitmap});
}

} // namespace xpgo::runtime
