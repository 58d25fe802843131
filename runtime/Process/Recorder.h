//===- Recorder.h - Keep, drop and move this process's counts -------------===//
//
// A count is in one of these places:
//
// - a shard in the file, where it is safe at once;
// - a shard in memory, or the binary's own sections;
// - a shard in a file that the name has left, as a running thread's stays;
// - Unsaved, on its way from one of the last two to the file.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_RECORDER_H
#define XPGO_RUNTIME_PROCESS_RECORDER_H

#include "LooseCounts.h"
#include "ShardSupply.h"
#include "Tally.h"
#include "Threads.h"

namespace xpgo::runtime {

/// Its methods need the process's lock. Those that programs ask for need a
/// Threads::survey() first.
class Recorder {
public:
  Recorder(const Layout &Shape, ProfileFile &File, ShardList &Shards,
           ShardSupply &Supply, LooseCounts &Loose)
      : File(File), Shards(Shards), Supply(Supply), Loose(Loose),
        Unsaved(Shape), Written(Shape) {}

  /// Until this, it counts in memory and makes a file only when asked to.
  void recordInFile() { RecordsInFile = true; }
  /// Takes the first shard, before the program can shut itself in.
  Shard *start();
  /// For a thread that has none. Null if there is no memory.
  Shard *takeShard();
  /// After it, the methods that programs ask for must not be called.
  void finish();

  void leaveToParent();
  void renewInChild(Shard &Own);

  bool write();
  /// Drops what has not been written, and records nothing until a reset.
  void stop();
  void reset();
  enum NameKind : uint8_t {
    Fresh,      ///< An earlier run's profile of that name is replaced.
    Continued,  ///< It is added to.
    Descriptor, ///< The same, for a file that the program has open.
  };
  void rename(const char *Pattern, const PathText &Folder, NameKind Kind);
  /// A child counts in its parent's file until it has a use for its own %p.
  void leaveParentsFile();

  /// Adds the counts since the last reset to \p Sum.
  bool addTo(Counts Sum);
  bool add(FunctionRef<bool(Counts)> Add);

private:
  bool isRecording() const { return RecordsInFile && !IsStopped; }
  bool canRead(const Shard &Each) const;
  bool addToUnsaved(FunctionRef<bool(Counts)> Add);
  void isolateRunning();
  void dropNewCounts();
  bool gatherLoose();
  bool gather();
  void withdrawFromFormerFile();
  bool deposit();
  void enterFile();
  void followName(bool OnlyIfDeleted);
  void addUp(Counts Sum);
  bool save(bool IsLast);

  ProfileFile &File;
  ShardList &Shards;
  ShardSupply &Supply;
  LooseCounts &Loose;
  Tally Unsaved;
  /// What this process has put in the file for good since the last reset.
  Tally Written;
  bool RecordsInFile = false;
  bool IsStopped = false;
};

} // namespace xpgo::runtime

#endif
