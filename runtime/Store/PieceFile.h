//===- PieceFile.h - A profile file, open and locked ----------------------===//
//
// The file holds raw profiles end to end, which readers add up. This walks over
// those pieces and adds more, and the file is readable at every instant.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_STORE_PIECEFILE_H
#define XPGO_RUNTIME_STORE_PIECEFILE_H

#include "../Counts/Layout.h"
#include "../Platform/File.h"

namespace xpgo::runtime {

struct Piece {
  uint64_t Offset = 0;
  uint64_t Size = 0;
  uint64_t TagOffset = 0; ///< In the file. 0 if it has no tag of this version.
  Tag Label = {};
  bool IsCovered = false; ///< Its header is a placeholder.

  uint64_t end() const { return Offset + Size; }
};

class PieceFile : public File {
public:
  enum State : uint8_t {
    Ready,
    Failed,     ///< See errno.
    AppendOnly, ///< It is no regular file, or cannot be trusted.
    Unlockable, ///< Its file system has no locks.
    Alien,      ///< Readers would reject it, or a piece added to it.
    Forbidden,  ///< This user may not write to it.
    Stuck,      ///< A process that seems to be stopped holds its lock.
  };

  /// Its profiles must be of the raw format's \p Version, flags included.
  PieceFile(const char *Path, Mode Use, uint64_t Version,
            const KeptDescriptor *Instead = nullptr);
  ~PieceFile() { letOthersIn(); }
  /// Ends searching and adding. Closing would not: a mapping keeps the lock.
  void letOthersIn();

  State state() const { return Condition; }
  /// Returns false.
  bool fail(State Cause);
  const FileStatus &about() const { return About; }

  /// Moves \p Current on to the next piece, or to the first if it is blank.
  /// Returns false at the end, or when the file turns out to be Alien.
  bool advance(Piece &Current);

  /// Where a piece's parts are, and what they hold.
  struct Contents {
    size_t Size;
    size_t CountersOffset;
    Tag Label;                   ///< Its size is set when it is written.
    const char *Bytes = nullptr; ///< Null for a covered piece of zeros.
    size_t NumZeroBytes = 0;     ///< From the counters on, which stay a hole.
    bool IsReserved = true;      ///< Whether its holes get their disk space.
  };
  /// \p Last must have been advanced to the end, and becomes the new piece.
  bool add(const Contents &New, Piece &Last);

  /// Replaces a piece's header in one step.
  bool cover(uint64_t Offset, uint64_t Size, size_t CountersOffset) const;

private:
  bool skipZeros(uint64_t &Offset) const;
  bool readPiece(uint64_t Offset, Piece &Found) const;
  bool measure(const raw::Header &Header, Piece &Found) const;
  bool fill(const Contents &New, const Piece &Added) const;

  uint64_t Version;
  State Condition = Failed;
  FileStatus About;
  bool IsLocked = false;
};

} // namespace xpgo::runtime

#endif
