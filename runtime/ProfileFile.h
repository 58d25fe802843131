//===- ProfileFile.h - Take shards from the profile, and add to it --------===//

#ifndef XPGO_RUNTIME_PROFILEFILE_H
#define XPGO_RUNTIME_PROFILEFILE_H

#include "FileHold.h"
#include "FileName.h"
#include "ShardPool.h"
#include "Snapshot.h"

namespace xpgo::runtime {

/// Where a shard is in a file.
struct FilePlace {
  FileIdentity Identity;
  uint64_t Offset = 0;
};

struct MappedShard {
  Counts Contents; ///< Null if there is none to be had.
  FilePlace Place;
  Snapshot Earlier; ///< Other runs' counts.
  FileHold Hold;

  /// Takes Earlier, and moves to \p Address unless that is null. If either
  /// fails, it is destroyed and the result is null.
  MappedShard settle(char *Address);
  void destroy();
};

/// Its methods must be called Undisturbed, by one thread at a time. Each opens
/// the file anew, and says so, once, if it cannot write.
class ProfileFile {
public:
  explicit ProfileFile(const ShardLayout &Layout) : Layout(Layout) {}

  /// See FileName::choose. Returns whether the name leads to another file.
  bool choose(const char *Pattern);
  /// The same for an open file, which is given up if the program closes it.
  bool choose(int Descriptor);
  void afterFork();
  const FileName &name() const { return Name; }
  bool isNameOutdated() { return Name.isOutdated(); }
  /// Prefers shards that do not start the file. See FileHold::map.
  void avoidStart() { AvoidsStart = true; }

  /// Maps a free shard, or a new one, at \p Address unless that is null.
  MappedShard take(const ShardLayout &Kind, char *Address);
  /// After shards have been given up.
  void searchAfresh() { Searched = {}; }
  /// In one step, whenever the process is killed.
  bool writeHeader(FilePlace Place, const raw::Header &Header);
  bool add(Counts More);
  bool keepBits(Span<uint8_t> Bits);
  /// Whether add() works, and without making the file longer each time.
  bool canAddOften() const { return IsShared; }
  bool holds(FilePlace Place);
  bool canOpen(FilePlace Place);
  /// Whether that file was moved or deleted, and is not just out of reach.
  bool hasLost(FilePlace Place);
  /// Deletes the file from before choose(), if nothing has counted in it or is
  /// about to.
  void deleteFormerIfUnused();

  void complain(int Error);
  /// Runs \p Attempt with no warning, for a caller that will try again.
  /// Returns whether it met no trouble.
  template <typename Action> bool tryQuietly(Action Attempt) {
    IsTrying = true;
    HasTrouble = false;
    Attempt();
    IsTrying = false;
    return !HasTrouble;
  }

  /// Finds the runtime that an earlier load of this library left behind.
  void *takeLeftRuntime();

private:
  template <typename Action> bool withFile(Action Act);
  void createWhole();
  MappedShard mapPiece(ShardFile &Open, const ShardLayout &Kind,
                       const Piece &Found, char *Address);
  bool append(Counts More);
  bool checkName();

  const ShardLayout &Layout;
  FileName Name;
  PathText Former;
  FileIdentity Opened; ///< What a chosen descriptor must still lead to.
  FileIdentity Root;   ///< What the name was chosen under.
  uint64_t Budget = 0;
  /// The search for a free shard resumes after the last one taken.
  FilePlace Searched;
  bool IsShared = false;
  bool CanMap = true;
  bool AvoidsStart = false;
  bool IsTrying = false;
  bool HasTrouble = false;
  bool HasComplained = false;
};

} // namespace xpgo::runtime

#endif
