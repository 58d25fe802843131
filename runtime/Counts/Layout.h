//===- Layout.h - A shard, laid out as a raw profile ----------------------===//
//
//   header | build ID | records | room for records | names used | tag
//          | counters | bitmaps | names | room for names | values
//
// The rooms are for functions of other binaries: see ForeignNames.h.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_LAYOUT_H
#define XPGO_RUNTIME_COUNTS_LAYOUT_H

#include "RawProfile.h"
#include "Records.h"

namespace xpgo::runtime {

using format::Tag;

class Layout {
public:
  Layout(const Records &Functions, Span<const uint8_t> BuildId);

  /// Value data must be in the order of its records, but a linker may order the
  /// two sections differently. This finds the order, in \p Memory.
  void sortRecords(void *Memory);
  size_t orderSize() const { return NumFunctions * sizeof(void *); }
  /// After sortRecords(). Those with value data come first.
  Span<const FunctionRecord *const> inOrder() const { return Order; }
  Span<const FunctionRecord *const> withValues() const {
    return {Order.Begin, Order.Begin + NumWithValues};
  }

  const Records &records() const { return Functions; }
  Span<const uint8_t> buildId() const { return BuildId; }
  size_t numFunctions() const { return NumFunctions; }
  /// Whether any function has atomic or relaxed counters.
  bool hasSharedCounters() const {
    return Flags & FunctionRecord::SharedByThreads;
  }
  bool isSampled() const { return Flags & FunctionRecord::Sampled; }
  uint64_t signature() const { return Signature; }
  const raw::Header &header() const { return Header; }
  size_t size() const { return Size; }

  size_t offsetOf(Region Part) const { return Offsets[Part]; }
  size_t offsetOf(const FunctionRecord &Function, Region Part) const {
    return Offsets[Part] + Function.start(Part) - Functions.Extents[Part].Begin;
  }
  size_t tagOffset() const { return Offsets[format::Counters] - sizeof(Tag); }

  /// How many functions of other binaries it can name.
  size_t room() const { return Room; }
  size_t roomOffset() const {
    return Header.recordsOffset() + NumFunctions * sizeof(raw::Record);
  }
  size_t namesUsedOffset() const { return tagOffset() - sizeof(uint64_t); }
  size_t nameRoomSize() const { return Room * BytesPerForeignName; }
  size_t nameRoomOffset() const {
    return Offsets[format::Values] - nameRoomSize();
  }

private:
  static constexpr size_t BytesPerForeignName = 64;

  void sign(const FunctionRecord &Function);

  Records Functions;
  Span<const uint8_t> BuildId;
  Span<const FunctionRecord *const> Order;
  raw::Header Header = {};
  size_t Offsets[format::NumRegions] = {};
  size_t NumFunctions = 0;
  size_t NumWithValues = 0;
  size_t Room = 0;
  size_t Size = 0;
  uint64_t Signature = 0;
  uint16_t Flags = 0; ///< Of all the functions.
};

} // namespace xpgo::runtime

#endif
