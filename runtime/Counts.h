//===- Counts.h - Read and change the counts in a shard -------------------===//

#ifndef XPGO_RUNTIME_COUNTS_H
#define XPGO_RUNTIME_COUNTS_H

#include "ShardLayout.h"

namespace xpgo::runtime {

/// A function in another binary.
struct ForeignFunction {
  uint64_t NameHash = 0;
  const char *Name = nullptr;
  uint32_t NameSize = 0;
  /// Its library may be unloaded with no more notice, so it is not to be
  /// cached.
  bool MayVanish = false;

  /// It has no name if \p Function is null.
  static ForeignFunction of(const format::FunctionRecord *Function) {
    if (!Function)
      return {};
    return {Function->NameHash, Function->name(), Function->NameSize};
  }

  uint64_t entrySize() const {
    return alignTo(raw::nameEntrySize(NameSize), 8);
  }

  uint32_t id() const {
    return format::ForeignIdBit | (NameHash % format::ForeignIdBit);
  }
};

/// A view of one shard's bytes, wherever they are. It may be null.
class Counts {
public:
  Counts() = default;
  Counts(const ShardLayout &Layout, char *Bytes)
      : Layout(&Layout), Bytes(Bytes) {}

  /// These four are null if there is no memory, and must be destroyed.
  static Counts makeEmpty(const ShardLayout &Layout);
  /// It can be counted in, but lacks the records that make it a profile.
  static Counts makeBlank(const ShardLayout &Layout);
  Counts copy() const;
  /// A copy that is laid out as an annex.
  Counts widened() const;
  void destroy();

  explicit operator bool() const { return Bytes != nullptr; }
  const ShardLayout &layout() const { return *Layout; }
  char *bytes() const { return Bytes; }
  raw::Header &header() const { return *at<raw::Header>(0); }
  Tag &tag() const { return *at<Tag>(Layout->tagOffset()); }

  uint64_t *counters(const format::FunctionRecord &Function) const {
    return at<uint64_t>(Layout->offsetOf(Function, format::Counters));
  }
  /// Bits cannot be subtracted, so a shard that is in use holds only new ones.
  Span<uint8_t> bitmaps() const {
    auto *Begin = at<uint8_t>(Layout->offsetOf(format::Bitmaps));
    return {Begin, Begin + Layout->header().NumBitmapBytes};
  }
  format::CallSite &callSite(const format::FunctionRecord &Function,
                             uint32_t Site) const {
    return at<format::CallSite>(Layout->offsetOf(Function, format::Values) +
                                valueLayoutOf(Function).CallSites)[Site];
  }
  /// A size site's ranges, or a leak record's counters.
  format::Pair *sizePairs(const format::FunctionRecord &Function) const {
    return at<format::Pair>(Layout->offsetOf(Function, format::Values) +
                            valueLayoutOf(Function).SizeSites);
  }

  /// False if there is no memory to tell.
  bool isEmpty() const;
  /// Adds what \p Now counts beyond \p Before, which may be null. Returns
  /// whether that was anything. Nothing else may be writing to either.
  bool add(Counts Now, Counts Before) const;
  bool add(Counts More) const { return add(More, Counts()); }
  /// The same, but it is widened first if names would not fit.
  void accumulate(Counts Now, Counts Before);
  /// Takes all of \p More, and leaves that null. Either may be null.
  void absorb(Counts &More);
  /// Clears the bits that \p Taken has, while a thread may be setting others.
  void dropBitmaps(Counts Taken) const;

  /// Takes what was counted in the binary's own sections. It must be blank.
  void readSections() const;
  /// Clears, in those sections, the bits that it has.
  void dropSectionBitmaps() const;

  // ForeignNames.cpp

  Span<const raw::Record> foreignRecords() const;
  ForeignFunction functionOf(const raw::Record &Foreign) const;
  /// It has no name if the shard has no such record. \p Hints is memory, zero
  /// at first, that makes the next search of this shard quick.
  ForeignFunction findForeign(uint32_t Id, Span<uint32_t> Hints = {}) const;
  bool hasRoomFor(const ForeignFunction &Function) const {
    return hasRoom(1, Function.entrySize());
  }
  /// Whether it would have to be an annex to take all of \p Other's names.
  bool needsAnnexFor(Counts Other) const;
  /// Returns false if it has no name, or there is no room for that.
  bool addName(const ForeignFunction &Function) const;
  /// Writes its record into the room, and returns false if that is full. It
  /// takes effect when \p Updated, a copy of the header, is written back.
  bool prepareForeign(const ForeignFunction &Function,
                      raw::Header &Updated) const;

private:
  template <typename T> T *at(size_t Offset) const {
    return reinterpret_cast<T *>(Bytes + Offset);
  }
  bool addCalls(format::CallSite &Sum, Counts Source, format::CallSite &Now,
                format::CallSite *Before) const;
  bool canName(uint32_t Id, Counts Source) const;
  bool hasRoom(size_t NumRecords, uint64_t NamesSize) const;

  const ShardLayout *Layout = nullptr;
  char *Bytes = nullptr;
};

bool hasBits(Span<uint8_t> Bits);
/// Returns whether any bit was new.
bool addBits(Span<uint8_t> Sum, const uint8_t *More);

} // namespace xpgo::runtime

#endif
