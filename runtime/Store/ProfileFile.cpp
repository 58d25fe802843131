//===- ProfileFile.cpp - The profile that a name leads to -----------------===//

#include "ProfileFile.h"
#include "../Counts/Buffers.h"
#include "../Platform/Environment.h"
#include "../Platform/Memory.h"
#include <errno.h>

namespace xpgo::runtime {

static FileIdentity identityOf(const FileName &Named) {
  return FileStatus::of(Named.path().text()).Identity;
}

bool ProfileFile::propose(const char *Pattern, const PathText &Folder) {
  FileName &Next = otherName();
  Next.choose(Pattern, Folder, Shape, Said);
  // A descriptor's number may have been used again.
  FileIdentity Before = Opened.Inode ? Opened : identityOf(*Name);
  MayDeleteFormer = !Before.Inode || identityOf(Next) != Before;
  return MayDeleteFormer;
}

void ProfileFile::accept(bool IsDescriptor) {
  if (MayDeleteFormer)
    Kept.close();
  MayDeleteFormer &= !Opened.Inode && Name->path().size();
  __atomic_store_n(&Name, &otherName(), __ATOMIC_RELEASE);
  Opened = IsDescriptor ? identityOf(*Name) : FileIdentity();
  Root = FileStatus::of("/").Identity;
  CanMap = true;
  Pool.searchAfresh();
  Pool.Holders = {};
  setContinuous(IsContinuous || Name->isContinuous());
}

void ProfileFile::setContinuous(bool IsTo) {
  IsContinuous = IsTo;
  chooseBudget();
}

void ProfileFile::chooseBudget() {
  // No later run uses the shards of a name with %p.
  uint32_t MiB = Name->process() ? 128 : 2048;
  const char *Given = environment("XPGO_DISK_BUDGET_MB");
  bool IsSet = Given && readSetting(Given, MiB);
  if (Given && !IsSet)
    Said.say(Warnings::Budget, "ignoring XPGO_DISK_BUDGET_MB=", Given,
             "; give a number of MiB");
  Pool.Budget = IsContinuous ? UINT64_MAX : uint64_t{MiB} << 20;
  Pool.SparesDisk = !IsSet && !IsContinuous;
}

void ProfileFile::complain(int Error) {
  Said.say(Warnings::CannotWrite, "cannot write the profile ", Name->spelling(),
           ": ", describeError(Error),
           "; set LLVM_PROFILE_FILE to a file that can be written");
}

PieceFile::State ProfileFile::tryFile(Tag::RoleKind Draft,
                                      FunctionRef<void(PieceFile &)> Act) {
  char *Path = Name->path().text();
  uint64_t Version = Shape.header().Version;
  if (kept()) {
    PieceFile Open(Path, File::Existing, Version, &Kept);
    if (Open.state() == PieceFile::Ready)
      Act(Open);
    return Open.state();
  }
  for (;;) {
    FileStatus Found = status();
    bool IsNew = !Found.Exists;
    if (Name->path().isTooLong() ||
        (Opened.Inode && Found.Identity != Opened)) {
      errno = Opened.Inode ? EBADF : ENAMETOOLONG;
      return PieceFile::Failed;
    }
    // Opening a pipe now would end it for its reader.
    if (!IsNew && !Found.IsRegular)
      return PieceFile::AppendOnly;
    // If a file's first piece grew in place, a reader could find it cut short.
    if (IsNew) {
      searchAfresh();
      if (PieceFile Whole(Path, File::Draft, Version);
          Whole.state() == PieceFile::Ready && Pool.fill(Whole, Draft))
        Whole.publish(Path);
      else
        File Empty(Path, File::Update);
    }
    Pool.Holders.probe(Path);

    PieceFile Open(Path, File::Update, Version);
    // It was replaced while we waited for the lock.
    if (Open.state() == PieceFile::Ready && !Open.about().NumLinks &&
        identityOf(*Name) != Open.about().Identity)
      continue;
    if (Open.state() == PieceFile::Ready)
      Act(Open);
    // If a new file is forbidden, the next would be too.
    return IsNew && Open.state() == PieceFile::Forbidden ? PieceFile::Failed
                                                         : Open.state();
  }
}

/// How the warning ends if the counts go to another file. Null if they do not.
static const char *reasonToMove(PieceFile::State State) {
  switch (State) {
  case PieceFile::Alien:
    return ", since the file that was named is damaged or of another kind; "
           "delete that file to use its name";
  case PieceFile::Forbidden:
    return ", since this user may not write to the file that was named; merge "
           "both";
  case PieceFile::Stuck:
    return ", since a stopped process holds the file that was named; merge "
           "both";
  default:
    return nullptr;
  }
}

PieceFile::State ProfileFile::withFile(Tag::RoleKind Draft,
                                       FunctionRef<void(PieceFile &)> Act) {
  unsigned FirstSibling = Name->sibling();
  PieceFile::State Cause = tryFile(Draft, Act), State = Cause;
  while (reasonToMove(State) && Name->chooseSibling(Name->sibling() + 1))
    State = tryFile(Draft, Act);

  if (State == PieceFile::Failed || reasonToMove(State)) {
    int Error = errno;
    if (Cause == PieceFile::Forbidden)
      Name->chooseSibling(FirstSibling);
    complain(Error);
    return PieceFile::Failed;
  }
  // No one can expect a name with %m, so all files get merged.
  if (Cause == PieceFile::Alien ||
      (reasonToMove(Cause) && !Name->hasSignature()))
    Said.say(Warnings::OtherFile, "writing the profile to ", Name->spelling(),
             reasonToMove(Cause));
  return State;
}

bool ProfileFile::withExisting(FunctionRef<bool(PieceFile &)> Act) {
  const KeptDescriptor *Instead = kept();
  if (!Instead && !status().IsRegular)
    return false;
  PieceFile Open(Name->path().text(), File::Existing, Shape.header().Version,
                 Instead);
  return Open.state() == PieceFile::Ready && Act(Open);
}

/// Runs \p Act on the file at \p Path, unless a live process holds that.
static void withUnheld(const char *Path, const Layout &Shape,
                       FunctionRef<void(PieceFile &)> Act) {
  if (!FileStatus::of(Path).IsRegular)
    return;
  Claims Holders;
  Holders.probe(Path);
  PieceFile Open(Path, File::Existing, Shape.header().Version);
  bool CanLook =
      Open.state() == PieceFile::Ready || Open.state() == PieceFile::Unlockable;
  if (CanLook && Open.about().NumLinks && !Holders.isAnyHeld(Open))
    Act(Open);
}

static bool startsWithProfile(const File &Open) {
  uint64_t Magic = 0;
  return Open.read(0, &Magic, sizeof(Magic)) && raw::isAnyMagic(Magic);
}

/// A truncation would be a SIGBUS for any reader that has the file mapped.
static void discard(const PieceFile &Earlier, const char *Path) {
  if (!Earlier.unlink(Path))
    Earlier.punch(0, alignTo(Earlier.about().Size, pageSize()));
  else if (Earlier.about().IsForOthers)
    File(Path, File::New).takeRightsOf(Earlier.about());
}

void ProfileFile::startRun(bool Afresh) {
  // A library that the run loads, or a program that it starts, must not replace
  // the file again. Stock Clang's runtime says so with this variable, and
  // without it truncates the file, which is a SIGBUS for a program that has it
  // mapped.
  constexpr const char *HasStarted = "__LLVM_PROFILE_RT_INIT_ONCE";
  if (Name->hasSignature() || environment(HasStarted))
    return;
  setEnvironment(HasStarted, HasStarted);
  if (!Afresh)
    return;
  // The earlier run may have written siblings too.
  const char *Path = Name->path().text();
  do {
    withUnheld(Path, Shape, [&](PieceFile &Open) {
      if (startsWithProfile(Open))
        discard(Open, Path);
    });
  } while (Name->chooseSibling(Name->sibling() + 1) && status().Exists);
  Name->chooseSibling(0);
}

MappedShard ProfileFile::claim(bool Checks) {
  MappedShard Taken;
  if (!CanMap)
    return Taken;
  int Error = ENOLCK;
  PieceFile::State State = withFile(Tag::Shard, [&](PieceFile &Open) {
    Taken = Pool.claim(Open, Checks);
    Error = errno;
  });
  if (Taken.Bytes || State == PieceFile::Failed)
    return Taken;
  CanMap = State == PieceFile::Ready && Error != ENODEV && Error != EINVAL;
  if (CanMap)
    complain(Error);
  else if (State != PieceFile::AppendOnly)
    Said.say(Warnings::InMemory, "the counts for ", Name->spelling(),
             " stay in memory until exit: ",
             describeError(State == PieceFile::Ready ? ENODEV : ENOLCK),
             "; set LLVM_PROFILE_FILE to a file on a local disk");
  return Taken;
}

bool ProfileFile::cover(MappedShard &Shard) {
  return (Shard.Baseline && Shard.IsCovered) ||
         withExisting([&](PieceFile &Open) { return Pool.cover(Open, Shard); });
}

bool ProfileFile::recycle(Counts Sum) {
  return withExisting([&](PieceFile &Open) { return Pool.recycle(Open, Sum); });
}

bool ProfileFile::transfer(const MappedShard &Shard, Transfer Step) const {
  if (!Shard.IsCovered)
    return Step.all();
  return Shard.transfer(Step, Shape,
                        File(Name->path().text(), File::Read, kept()));
}

/// With no locks, one appending write is all that processes can share.
bool ProfileFile::append(FunctionRef<void(Counts)> Add) {
  File Open(Name->path().text(), File::Append);
  Pages Buffer(bufferSize(Shape));
  if (!Open.isOpen() || Buffer.isMissing()) {
    complain(errno);
    return false;
  }
  writeBuffer(Shape, Buffer.Bytes, [&](Counts Sum) { return Add(Sum), true; });
  FileStatus Before = Open.status();
  if (Open.append(Buffer.Bytes, Buffer.Size))
    return true;
  complain(errno);
  if (Before.IsRegular && Open.status().Size < Before.Size + Buffer.Size)
    Open.resize(Before.Size);
  return false;
}

bool ProfileFile::addToSum(FunctionRef<void(Counts)> Add) {
  PieceFile::State State =
      withFile(Tag::Sum, [&](PieceFile &Open) { Pool.addToSum(Open, Add); });
  return State == PieceFile::Ready ||
         (State != PieceFile::Failed && append(Add));
}

void ProfileFile::keepOpen() {
  if (!kept() && status().IsRegular)
    Kept.open(Name->path().text());
}

const KeptDescriptor *ProfileFile::kept() const {
  return Kept.isOpen() && !hasLost(Kept.identity(), status()) ? &Kept : nullptr;
}

bool ProfileFile::canOpen() const { return kept() || canOpenByName(); }

bool ProfileFile::canOpenByName() const {
  return File(Name->path().text(), File::Existing).isOpen();
}

bool ProfileFile::hasLost(FileIdentity Former, const FileStatus &Now) const {
  return Now.Identity != Former && !Now.IsOutOfReach && !Name->sibling() &&
         !Opened.Inode && FileStatus::of("/").Identity == Root;
}

void ProfileFile::visitMoved(const MappedShard &Shard,
                             FunctionRef<void()> Act) {
  MayDeleteFormer = false;
  otherName().chooseMapped(Shard.Bytes);
  if (identityOf(otherName()) != Shard.In)
    return;
  Name = &otherName();
  Act();
  Name = &otherName();
}

void ProfileFile::deleteFormerIfUnused() {
  const char *Former = otherName().path().text();
  if (MayDeleteFormer)
    withUnheld(Former, Shape, [&](PieceFile &Open) {
      if (Pool.isUnused(Open))
        Open.unlink(Former);
    });
  MayDeleteFormer = false;
}

} // namespace xpgo::runtime
