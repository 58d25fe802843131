//===- ProfileFile.cpp - Take shards from the profile, and add to it ------===//

#include "ProfileFile.h"
#include "Fingerprints.h"
#include "Mappings.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

namespace xpgo::runtime {

static constexpr uint64_t DefaultBudgetInMiB = 128;
/// What a huge program gets all the same.
static constexpr uint64_t MinShards = 4;

MappedShard MappedShard::settle(char *Address) {
  const ShardLayout &Kind = Contents.layout();
  if (!Earlier.take(Contents) ||
      (Address && !moveMapping(Contents.bytes(), Kind.size(), Address))) {
    destroy();
    return {};
  }
  return {{Kind, Address ? Address : Contents.bytes()}, Place, Earlier, Hold};
}

void MappedShard::destroy() {
  Contents.destroy();
  Earlier.destroy();
  Hold.destroy();
}

static uint64_t chooseBudget(uint64_t ShardSize) {
  char *End = nullptr;
  const char *Given = environment("XPGO_DISK_BUDGET_MB");
  uint64_t Budget = Given ? strtoull(Given, &End, 10) : 0;
  if (Given && !*End && Budget <= UINT32_MAX)
    return Budget << 20;
  if (Given)
    warn("ignoring XPGO_DISK_BUDGET_MB=", Given, "; give a number of MiB", 0);
  Budget = DefaultBudgetInMiB << 20;
  return Budget < MinShards * ShardSize ? MinShards * ShardSize : Budget;
}

bool ProfileFile::choose(const char *Pattern) {
  // A descriptor's number may have been used again.
  FileIdentity Before = Opened;
  if (!Before.Inode && *Name.path().text())
    Before = FileIdentity::of(Name.path().text());
  Former.clear();
  if (IsShared && !Opened.Inode)
    Former = Name.path();
  Name.choose(Pattern, Layout);
  if (!Budget)
    Budget = chooseBudget(Layout.size());
  CanMap = true;
  Opened = {};
  Root = FileIdentity::of("/");
  return !Before.Inode || !holds({Before});
}

bool ProfileFile::choose(int Descriptor) {
  // Opened anew, it has locks and a position of its own.
  DescriptorPath Link(Descriptor);
  bool IsOther = choose(Link.text());
  Opened = FileIdentity::of(Link.text());
  return IsOther;
}

void ProfileFile::afterFork() {
  Name.expand(Layout);
  Searched = {};
  IsTrying = false;
}

void ProfileFile::complain(int Error) {
  HasTrouble = true;
  if (IsTrying)
    return;
  if (!HasComplained && isFirstToSay(Topic::Failed))
    warn("cannot write the profile ", Name.spelling(),
         "; set LLVM_PROFILE_FILE to a file that can be written", Error);
  HasComplained = true;
}

bool ProfileFile::checkName() {
  int Error = 0;
  if (Name.path().isTooLong())
    Error = ENAMETOOLONG;
  else if (Opened.Inode && !holds({Opened}))
    Error = EBADF;
  if (Error)
    complain(Error);
  return !Error;
}

/// How the warning ends if the counts go to another file. Null if they do not.
static const char *reasonToMove(ShardFile::State State) {
  switch (State) {
  case ShardFile::Alien:
    return ", since the file that was named is damaged or of another kind; "
           "delete that file to use its name";
  case ShardFile::Forbidden:
    return ", since this user may not write to the file that was named; merge "
           "both";
  case ShardFile::Stuck:
    return ", since a stopped process holds the file that was named; merge "
           "both";
  default:
    return nullptr;
  }
}

/// Runs \p Act on the open file. One that cannot be used is left as it is, for
/// another beside it.
template <typename Action> bool ProfileFile::withFile(Action Act) {
  IsShared = false;
  unsigned FirstSibling = Name.sibling();
  for (ShardFile::State Cause = ShardFile::Ready;;) {
    if (!checkName())
      return false;
    bool IsNew = !FileIdentity::of(Name.path().text()).Inode;
    if (IsNew)
      createWhole();
    ShardPool Open(Name.path().text(), Layout);
    // It was deleted while we waited for the lock.
    if (Open.state() == ShardFile::Ready && Open.about().IsDeleted &&
        FileIdentity::of(Name.path().text()) != Open.about().Identity)
      continue;
    bool Done = Open.state() == ShardFile::Ready && Act(Open);
    // If a new file is forbidden, the next would be too.
    if (reasonToMove(Open.state()) &&
        !(IsNew && Open.state() == ShardFile::Forbidden) &&
        Name.chooseSibling(Name.sibling() + 1, Layout)) {
      Cause = Cause == ShardFile::Ready ? Open.state() : Cause;
      continue;
    }
    if (Open.state() == ShardFile::Failed || reasonToMove(Open.state())) {
      int Error = errno;
      if (Cause == ShardFile::Forbidden)
        Name.chooseSibling(FirstSibling, Layout);
      complain(Error);
    } else if (Cause == ShardFile::Alien ||
               // No one can expect a name with %m, so all files get merged.
               (reasonToMove(Cause) && !Name.isOfThisBuild())) {
      if (isFirstToSay(Topic::Moved))
        warn("writing the profile to ", Name.spelling(), reasonToMove(Cause),
             0);
    }
    IsShared = Open.state() == ShardFile::Ready;
    return Done;
  }
}

/// A file's first profile cannot grow in place without a moment when a reader
/// finds it cut short. It has to only where this fails.
void ProfileFile::createWhole() {
  ShardPool Draft(Name.path().text(), Layout, File::Draft);
  if (Draft.state() == ShardFile::Ready && Draft.fill())
    Draft.publish(Name.path().text());
}

/// Leaves \p Address as it was if it fails.
MappedShard ProfileFile::mapPiece(ShardFile &Open, const ShardLayout &Kind,
                                  const Piece &Found, char *Address) {
  if (!Open.reserve(Found.Offset, Kind.size())) {
    complain(errno);
    return {};
  }
  Counts Mapped(Kind, Open.map(Found.Offset, Kind.size()));
  CanMap = Mapped || errno == ENOMEM;
  if (size_t First = Kind.offsetOf(format::Counters); Mapped)
    prepareToWrite(Mapped.bytes() + First, Kind.size() - First);
  if (!Mapped)
    return {};
  // Before the snapshot, whose memory then merges with the shard's other parts.
  MappedShard Taken = {Mapped,
                       {Open.about().Identity, Found.Offset},
                       {},
                       {Open, Name.path().text(), Found.Offset}};
  return Taken.settle(Address);
}

MappedShard ProfileFile::take(const ShardLayout &Kind, char *Address) {
  MappedShard Taken;
  if (CanMap)
    withFile([&](ShardPool &Open) {
      Piece Found;
      if (!Kind.isAnnex() && Searched.Identity == Open.about().Identity &&
          Searched.Offset <= Open.about().Size)
        Found.Offset = Searched.Offset;
      Searched = {};
      if (!Open.claim(Kind, Budget, Found))
        return false;
      if (Piece Next = Found;
          AvoidsStart && !Found.Offset && Open.claim(Kind, Budget, Next)) {
        Open.unlock(Found.lockByte());
        Found = Next;
      }
      Open.letOthersIn();
      Taken = mapPiece(Open, Kind, Found, Address);
      if (Taken.Contents && !Kind.isAnnex())
        Searched = {Open.about().Identity, Found.end()};
      return true;
    });
  if (Taken.Contents && Taken.Contents.tag().LeftByProcess)
    Taken.Contents.tag().LeftByProcess = 0;
  return Taken;
}

bool ProfileFile::keepBits(Span<uint8_t> Bits) {
  return !hasBits(Bits) ||
         withFile([&](ShardPool &Open) { return Open.keepBits(Bits); });
}

bool ProfileFile::holds(FilePlace Place) {
  return FileIdentity::of(Name.path().text()) == Place.Identity;
}

bool ProfileFile::hasLost(FilePlace Place) {
  errno = ENOENT;
  return !holds(Place) && errno == ENOENT && !Name.sibling() && !Opened.Inode &&
         FileIdentity::of("/") == Root;
}

bool ProfileFile::canOpen(FilePlace Place) {
  return holds(Place) && File(Name.path().text(), File::Existing).isOpen();
}

bool ProfileFile::writeHeader(FilePlace Place, const raw::Header &Header) {
  if (!holds(Place))
    return false;
  File Open(Name.path().text(), File::Existing);
  return Open.status().Identity == Place.Identity &&
         Open.write(Place.Offset, &Header, sizeof(Header));
}

/// With no locks, one appending write is all that processes can share.
bool ProfileFile::append(Counts More) {
  File Open(Name.path().text(), File::Append);
  if (!Open.isOpen()) {
    complain(errno);
    return false;
  }
  File::Status Before = Open.status();
  size_t Size = More.layout().size();
  if (Open.append(More.bytes(), Size)) {
    Before = Open.status();
    Fingerprints Profile(Layout);
    if (Profile.bytes() && !Open.append(Profile.bytes(), Profile.size()))
      Open.resize(Before.Size);
    return true;
  }
  complain(errno);
  if (Before.IsRegular && Open.status().Size < Before.Size + Size)
    Open.resize(Before.Size);
  return false;
}

bool ProfileFile::add(Counts More) {
  auto Add = [&](ShardPool &Open) {
    bool Done = Open.add(More);
    if (!Done && Open.state() == ShardFile::Ready)
      complain(errno);
    return Done;
  };
  return withFile(Add) || (!IsShared && checkName() && append(More));
}

void ProfileFile::deleteFormerIfUnused() {
  if (!FileIdentity::of(Former.text()).Inode)
    return;
  ShardPool Open(Former.text(), Layout);
  if (Open.state() == ShardFile::Ready && Open.isUnused())
    unlink(Former.text());
}

void *ProfileFile::takeLeftRuntime() {
  uintptr_t Left = 0;
  withFile([&](ShardPool &Open) {
    for (Piece Found; Open.advance(Found);) {
      if (!Open.isOurs(Found) || Found.Label.LeftByProcess != processIdentity())
        continue;
      Found.Label.LeftByProcess = 0;
      // Without the lock it would be a copy of the file, and out of date.
      if (!Open.tryLock(Found.lockByte()) &&
          Open.write(Found.TagOffset, &Found.Label, sizeof(Tag))) {
        Left = Found.Label.LeftRuntime;
        break;
      }
    }
    return true;
  });
  return reinterpret_cast<void *>(Left);
}

} // namespace xpgo::runtime
