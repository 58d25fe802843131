//===- ShardFile.h - A profile file, open and locked ----------------------===//
//
// The file holds raw profiles end to end, which llvm-profdata adds up. Byte 0
// is locked by whoever is searching or extending it. A shard's second byte is
// locked by the process that counts in it, for as long as it has it mapped.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_SHARDFILE_H
#define XPGO_RUNTIME_SHARDFILE_H

#include "File.h"
#include "ShardLayout.h"

namespace xpgo::runtime {

/// One raw profile in the file.
struct Piece {
  uint64_t Offset = 0;
  uint64_t TagOffset = 0; ///< In the file; 0 if another runtime wrote it.
  Tag Label = {};         ///< Its Size is always set.

  uint64_t end() const { return Offset + Label.Size; }
  uint64_t lockByte() const { return Offset + 1; }
};

class ShardFile : public File {
public:
  enum State : uint8_t {
    Ready,
    Failed,     ///< See errno.
    AppendOnly, ///< It is no regular file, or cannot be locked or trusted.
    Alien,      ///< Readers would reject it, or a shard added to it.
    Forbidden,  ///< This user may not write to it.
    Stuck,      ///< A process that seems to be stopped holds its lock.
  };

  ShardFile(char *Path, const ShardLayout &Layout, Mode Use = Update);
  /// Closing would not do: a mapping keeps the lock.
  ~ShardFile();
  /// In the child of a fork, the one that another thread had open. Its lock
  /// could otherwise outlive the parent.
  static void closeInherited();
  /// Ends searching and extending.
  void letOthersIn();

  State state() const { return Condition; }
  const Status &about() const { return About; }

  /// Moves \p Current on to the next piece. Returns false at the end, or when
  /// the file turns out to be Alien.
  bool advance(Piece &Current);
  bool isOurs(const Piece &Found) const {
    return Found.TagOffset && Found.Label.Signature == Layout.signature();
  }
  /// Whether the piece is ours, of that \p Kind, and sound enough to count in.
  bool isIntact(const Piece &Found, const ShardLayout &Kind) const;

  /// After advance() has reached the end. The file stays readable throughout.
  bool extend(const char *Profile, uint64_t Size, Piece &Added);

protected:
  const ShardLayout &Layout;

private:
  bool skipZeros(uint64_t &Offset) const;
  bool readHeader(uint64_t Offset, raw::Header &Header) const;
  bool measure(const raw::Header &Header, Piece &Found) const;
  bool writePlaceholder(uint64_t Offset, uint64_t Size) const;

  static inline FileIdentity InUse;
  static inline int DescriptorInUse;

  State Condition = Failed;
  Status About;
  bool Locked = false;
};

} // namespace xpgo::runtime

#endif
