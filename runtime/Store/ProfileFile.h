//===- ProfileFile.h - The profile that a name leads to -------------------===//

#ifndef XPGO_RUNTIME_STORE_PROFILEFILE_H
#define XPGO_RUNTIME_STORE_PROFILEFILE_H

#include "FileName.h"
#include "ShardPool.h"

namespace xpgo::runtime {

/// Until keepOpen() it keeps no descriptor: each method opens the file anew,
/// and says so, once, if it cannot. A file that cannot be used is left as it
/// is, for another beside it. The methods need a SignalGuard, and one thread at
/// a time.
class ProfileFile {
public:
  ProfileFile(const Layout &Shape, Warnings &Said)
      : Shape(Shape), Said(Said), Pool(Shape) {}

  /// Takes a name in two steps, since the former file may need work in between.
  /// The first returns whether the name leads to another file.
  bool propose(const char *Pattern, const PathText &Folder);
  /// With \p IsDescriptor, the name is given up if it comes to mean another.
  void accept(bool IsDescriptor = false);
  const FileName &name() const { return *Name; }
  bool isContinuous() const { return IsContinuous; }
  void setContinuous(bool IsTo);

  /// With \p Afresh, it replaces an earlier run's profile, unless the name has
  /// %m, this run has started before, or a live process holds the file.
  void startRun(bool Afresh);
  FileStatus status() const { return FileStatus::of(Name->path().text()); }

  // See ShardPool.
  MappedShard claim(bool Checks);
  bool cover(MappedShard &Shard);
  bool addToSum(FunctionRef<void(Counts)> Add);
  bool recycle(Counts Sum);
  bool transfer(const MappedShard &Shard, Transfer Step) const;
  /// After this process has given up shards.
  void searchAfresh() { Pool.searchAfresh(); }

  /// For a process that may be about to lose the right to open the file.
  void keepOpen();
  bool canOpen() const;
  bool canOpenByName() const;
  /// Whether that file was moved or deleted, and is not just out of reach.
  /// \p Now is the status().
  bool hasLost(FileIdentity Former, const FileStatus &Now) const;
  /// Stands for the file of \p Shard during \p Act, if that can be found.
  void visitMoved(const MappedShard &Shard, FunctionRef<void()> Act);
  /// Deletes the file of the name before, if nothing has counted in it.
  void deleteFormerIfUnused();

  void complain(int Error);

private:
  /// \p Draft is the role of the first piece of a new file.
  PieceFile::State withFile(Tag::RoleKind Draft,
                            FunctionRef<void(PieceFile &)> Act);
  PieceFile::State tryFile(Tag::RoleKind Draft,
                           FunctionRef<void(PieceFile &)> Act);
  bool withExisting(FunctionRef<bool(PieceFile &)> Act);
  /// Null unless it is open, and stands for the name.
  const KeptDescriptor *kept() const;
  bool append(FunctionRef<void(Counts)> Add);
  void chooseBudget();
  FileName &otherName() { return Names[Name == Names]; }

  const Layout &Shape;
  Warnings &Said;
  ShardPool Pool;
  KeptDescriptor Kept;
  FileIdentity Opened; ///< What a descriptor's name must still lead to.
  FileIdentity Root;   ///< What the name was chosen under.
  bool IsContinuous = false;
  bool CanMap = true;
  bool MayDeleteFormer = false;
  FileName *Name = Names;
  FileName Names[2];
};

} // namespace xpgo::runtime

#endif
