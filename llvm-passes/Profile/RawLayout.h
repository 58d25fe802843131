//===- RawLayout.h - Where a raw profile keeps each record's counts -------===//

#ifndef XPGO_PROFILE_RAWLAYOUT_H
#define XPGO_PROFILE_RAWLAYOUT_H

#include "Profile/FormatCheck.h"
#include "Profile/FunctionTable.h"
#include "Profile/PieceImage.h"
#include "Profile/RawPieces.h"
#include <map>

namespace xpgo {

/// A record's fields as they are stored.
struct StoredRecord {
  StoredRecord(const RawPiece &Piece, const PieceImage &Image, uint64_t Offset);

  uint64_t NameHash, Hash, CounterPtr, BitmapPtr, Id, Values;
  uint32_t NumCounters, NumBitmapBytes;
  SiteCounts Sites;
};

// Offsets below count from the start of the piece.

struct RawSite {
  uint64_t Pairs;
  uint32_t FirstKey; ///< In RawLayout::Keys, for a site of sizes or leaks.
  uint8_t Kind;
  uint8_t NumPairs;
};

struct RawRecord {
  FunctionSum *Function = nullptr;
  uint64_t Hash = 0;
  uint64_t Counters = 0; ///< 0 for the counter that always stays zero.
  uint64_t Bitmap = 0;
  uint64_t End = 0; ///< Of the last of its parts.
  uint32_t NumCounters = 0;
  uint32_t NumBitmapBytes = 0;
  uint32_t FirstSite = 0; ///< In RawLayout::Sites.
  uint32_t NumSites = 0;

  bool isLeakRecord() const { return !Counters && NumSites; }
};

/// All the shards of one build have the same.
struct RawLayout {
  /// Reads a whole piece's records, and adds its names to \p Table. Functions
  /// whose records are damaged are left out, and added to \p Found.
  static llvm::Expected<RawLayout> read(const RawPiece &Piece,
                                        const PieceImage &Image,
                                        FunctionTable &Table, Damage &Found);

  /// Whether another whole piece has the same header and records.
  bool describes(const RawPiece &Other, const PieceImage &Image) const;

  llvm::ArrayRef<RawSite> sitesOf(const RawRecord &Record) const {
    return llvm::ArrayRef(Sites).slice(Record.FirstSite, Record.NumSites);
  }
  /// The indices of the records whose counts in \p Image may not all be zero.
  std::vector<uint32_t> recordsTouchedIn(const PieceImage &Image);

  RawPiece Piece;
  std::vector<RawRecord> Records;
  std::vector<RawSite> Sites;
  std::vector<uint32_t> Keys;
  /// For each fault, the function that it cost, or null.
  std::vector<FunctionSum *> Damaged;

  /// The hash of each call target's name, by its ID or address.
  llvm::DenseMap<uint64_t, uint64_t> Targets;
  /// Each virtual table's start and its name's hash, by its end.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> VTables;
  /// The offsets of the records that a shard takes for foreign targets.
  std::vector<uint64_t> Room;

private:
  struct Span {
    uint64_t Begin, End;
    uint32_t Record;
  };
  uint64_t hashRecords(const PieceImage &Image) const;
  void indexSpans();

  uint64_t RecordsHash = 0;
  std::vector<Span> Spans; ///< Of counts, in order.
};

} // namespace xpgo

#endif
