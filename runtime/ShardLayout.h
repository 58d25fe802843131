//===- ShardLayout.h - A shard, laid out as a raw profile -----------------===//
//
//   header | build id | records | room for records | Tag
//          | counters | bitmaps | room for names | names | values | zeros
//
// Readers take the room and the Tag for padding. The room is for functions of
// other binaries: a call's target is only named if the same raw profile has a
// record for it. The room is small, to keep shards so. One that runs out gets
// an annex, which differs only in having much more.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_SHARDLAYOUT_H
#define XPGO_RUNTIME_SHARDLAYOUT_H

#include "Records.h"

namespace xpgo::runtime {

/// Tells runtimes what a raw profile in a file is. It ends at the counters.
struct Tag {
  enum RoleKind : uint8_t {
    Unfinished,   ///< Its writer was killed; only ever the last in a file.
    Counting,     ///< For any thread that can lock it.
    Fingerprints, ///< Of a build's functions; it holds no counts.
    Overflow,     ///< For counts that were kept in memory, and old bitmaps.
  };

  uint64_t Magic;
  uint64_t Signature; ///< With Size, it decides the layout.
  uint64_t Size;
  uint64_t Role;
  /// Set when the library that holds this shard has run its destructors.
  uint64_t LeftByProcess;
  uint64_t LeftRuntime;
};
static_assert(sizeof(Tag) == format::TagSize);

class ShardLayout {
public:
  /// Returns false if there is no memory.
  bool compute(ShardLayout &ForAnnex);
  void destroy() { Functions.destroy(); }

  const Records &records() const { return Functions; }
  const ShardLayout &annex() const { return *Annex; }
  bool isAnnex() const { return Annex == this; }
  /// How many functions of other binaries it can name.
  size_t room() const { return Room; }
  size_t size() const { return Size; }
  uint64_t signature() const { return Signature; }
  /// Of a shard with no function of another binary.
  const raw::Header &header() const { return Header; }
  /// Whether \p Found differs from that only by such functions.
  bool allows(const raw::Header &Found) const;
  size_t tagOffset() const { return Offsets[format::Counters] - sizeof(Tag); }
  size_t offsetOf(format::Region Part) const { return Offsets[Part]; }
  size_t offsetOf(const format::FunctionRecord &Function,
                  format::Region Part) const {
    return Offsets[Part] +
           (Function.start(Part) - Functions.extent(Part).Begin);
  }
  format::Distances distancesTo(const char *Shard, const char *Caches) const;

  /// Lays out a shard with no counts in zeroed memory.
  void format(char *Shard) const;
  /// A record at \p Index, with one counter that stays zero.
  raw::Record emptyRecord(size_t Index) const;

private:
  void makeRoom(size_t NumTargets);
  void computeSignature();
  void writeRecords(char *Shard) const;

  Records Functions;
  raw::Header Header = {};
  size_t Offsets[format::NumRegions] = {};
  const ShardLayout *Annex = nullptr;
  size_t Room = 0;
  size_t Size = 0;
  uint64_t Signature = 0;
};

} // namespace xpgo::runtime

#endif
