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

  uint64_t entrySize() const {
    return alignTo(raw::nameEntrySize(NameSize), 8);
  }

  static constexpr uint32_t IdBit = uint32_t{1} << 30;
  uint32_t id() const { return IdBit | (NameHash % IdBit); }
};

/// A view of one shard's bytes, wherever they are. It may be null.
class Counts {
public:
  Counts() = default;
  Counts(const ShardLayout &Layout, char *Bytes)
      : Layout(&Layout), Bytes(Bytes) {}

  /// These three are null if there is no memory, and must be destroyed.
  static Counts makeEmpty(const ShardLayout &Layout);
  /// It can be counted in, but lacks the records that make it a profile.
  static Counts makeBlank(const ShardLayout &Layout);
  Counts copy() const;
  void destroy();

  explicit operator bool() const { return Bytes != nullptr; }
  const ShardLayout &layout() const { return *Layout; }
  char *bytes() const { return Bytes; }
  raw::Header &header() const { return *at<raw::Header>(0); }
  Tag &tag() const { return *at<Tag>(Layout->tagOffset()); }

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

  /// Adds what \p Now counts beyond \p Before, which may be null. Returns
  /// whether that was anything. Nothing else may be writing to either.
  bool add(Counts Now, Counts Before) const;
  bool add(Counts More) const { return add(More, Counts()); }
  /// Takes what was counted in the binary's own sections. It must be blank.
  void readSections() const;

  /// It has no name if the shard has no such record.
  ForeignFunction findForeign(uint32_t Id) const;
  bool hasRoomFor(const ForeignFunction &Function) const;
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

  const ShardLayout *Layout = nullptr;
  char *Bytes = nullptr;
};

} // namespace xpgo::runtime

#endif
