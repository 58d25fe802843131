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
  FileIdentity Before;
  if (*Name.path().text())
    Before = FileIdentity::of(Name.path().text());
  Name.choose(Pattern, Layout);
  if (!Budget)
    Budget = chooseBudget(Layout.size());
  CanMap = true;
  Opened = {};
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
}

void ProfileFile::complain(int Error) {
  if (!HasComplained && isFirstToComplain())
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

/// Runs \p Act on the open file. One that holds something else is left as it
/// is.
template <typename Action> bool ProfileFile::withFile(Action Act) {
  IsShared = false;
  for (bool Moved = false;;) {
    if (!checkName())
      return false;
    if (!FileIdentity::of(Name.path().text()).Inode)
      createWhole();
    ShardFile Open(Name.path().text(), Layout);
    // It was deleted while we waited for the lock.
    if (Open.state() == ShardFile::Ready && Open.about().IsDeleted &&
        FileIdentity::of(Name.path().text()) != Open.about().Identity)
      continue;
    bool Done = Open.state() == ShardFile::Ready && Act(Open);
    if (Open.state() == ShardFile::Alien && Name.chooseSibling(Layout)) {
      Moved = true;
      continue;
    }
    if (Open.state() == ShardFile::Failed || Open.state() == ShardFile::Alien)
      complain(errno);
    else if (Moved)
      warn("writing the profile to ", Name.spelling(),
           ", since the file that was named is damaged or of another kind; "
           "delete that file to use its name",
           0);
    IsShared = Open.state() == ShardFile::Ready;
    return Done;
  }
}

/// A build's fingerprints come before its first shard, and only there.
bool ProfileFile::introduceBuild(ShardFile &Open) const {
  Fingerprints Profile(Layout);
  Piece Added;
  return !Profile.bytes() ||
         Open.extend(Profile.bytes(), Profile.size(), Added);
}

bool ProfileFile::addEmptyShard(ShardFile &Open, Piece &Added) const {
  Counts Empty = Counts::makeEmpty(Layout);
  bool Done = Empty && Open.extend(Empty.bytes(), Layout.size(), Added);
  Empty.destroy();
  return Done;
}

/// A file's first profile cannot grow in place without a moment when a reader
/// finds it cut short. It has to only where this fails.
void ProfileFile::createWhole() {
  ShardFile Draft(Name.path().text(), Layout, File::Draft);
  Piece Added;
  if (Draft.state() == ShardFile::Ready && introduceBuild(Draft) &&
      addEmptyShard(Draft, Added))
    Draft.publish(Name.path().text());
}

/// Leaves \p Address as it was if it fails.
bool ProfileFile::mapPiece(ShardFile &Open, const Piece &Found, char *Address,
                           MappedShard &Taken) {
  if (!Open.reserve(Found.Offset, Layout.size())) {
    complain(errno);
    return false;
  }
  Counts Mapped(Layout, Open.map(Found.Offset, Layout.size()));
  CanMap = Mapped || errno == ENOMEM;
  if (size_t First = Layout.offsetOf(format::Counters); Mapped)
    prepareToWrite(Mapped.bytes() + First, Layout.size() - First);
  bool Done = Mapped && Taken.Earlier.take(Mapped);
  if (Done && Address)
    Done = moveMapping(Mapped.bytes(), Layout.size(), Address);
  if (!Done) {
    Mapped.destroy();
    Taken.Earlier.destroy();
    return false;
  }
  Taken.Contents = {Layout, Address ? Address : Mapped.bytes()};
  Taken.Place = {Open.about().Identity, Found.Offset};
  return true;
}

bool ProfileFile::takeFrom(ShardFile &Open, char *Address, MappedShard &Taken) {
  Piece Found;
  if (Searched.Identity == Open.about().Identity &&
      Searched.Offset <= Open.about().Size)
    Found.Offset = Searched.Offset;
  Searched = {};
  bool HasShard = Found.Offset != 0;
  bool IsKnownBuild = HasShard;
  bool IsFree = false;
  while (!IsFree && Open.advance(Found)) {
    IsKnownBuild |= Open.isOurs(Found);
    if (!Open.isOurs(Found) || Found.Label.Role != Tag::Counting ||
        Found.Offset % pageSize() || !Open.isIntact(Found))
      continue;
    HasShard = true;
    IsFree = Open.tryLock(Found.lockByte());
  }
  if (Open.state() != ShardFile::Ready ||
      (!IsKnownBuild && !introduceBuild(Open)))
    return false;

  if (!IsFree) {
    // Leave room for the overflow shard. Each build may have its first.
    uint64_t Needed = Open.about().Size + 2 * Layout.size();
    if (HasShard && Needed > Budget)
      return false;
    if (!addEmptyShard(Open, Found) || !Open.tryLock(Found.lockByte()))
      return false;
  }
  Open.letOthersIn();
  if (!mapPiece(Open, Found, Address, Taken))
    return false;
  Searched = {Open.about().Identity, Found.end()};
  return true;
}

MappedShard ProfileFile::take(char *Address) {
  MappedShard Taken;
  if (CanMap)
    withFile([&](ShardFile &Open) { return takeFrom(Open, Address, Taken); });
  if (Taken.Contents && Taken.Contents.tag().LeftByProcess)
    Taken.Contents.tag().LeftByProcess = 0;
  return Taken;
}

bool ProfileFile::holds(FilePlace Place) {
  return FileIdentity::of(Name.path().text()) == Place.Identity;
}

bool ProfileFile::giveBack(Counts Shard, FilePlace Place,
                           const Snapshot &Earlier) {
  // The shard's lock goes with its mapping, but no one can take it meanwhile.
  return holds(Place) && withFile([&](ShardFile &Open) {
           if (Open.about().Identity != Place.Identity)
             return false;
           Counts InFile(Layout, Open.map(Place.Offset, Layout.size()));
           bool Done =
               InFile &&
               Open.mapPrivateCopy(Place.Offset, Layout.size(), Shard.bytes());
           if (Done)
             Earlier.restore(InFile);
           InFile.destroy();
           Searched = {};
           return Done;
         });
}

bool ProfileFile::writeHeader(FilePlace Place, const raw::Header &Header) {
  return holds(Place) && withFile([&](ShardFile &Open) {
           return Open.about().Identity == Place.Identity &&
                  Open.write(Place.Offset, &Header, sizeof(Header));
         });
}

bool ProfileFile::addTo(ShardFile &Open, Counts More) {
  Piece Found;
  bool IsKnownBuild = false;
  bool IsFree = false;
  while (!IsFree && Open.advance(Found)) {
    IsKnownBuild |= Open.isOurs(Found);
    IsFree = Open.isOurs(Found) && Open.isIntact(Found) &&
             Open.tryLock(Found.lockByte());
  }
  if (Open.state() != ShardFile::Ready ||
      (!IsKnownBuild && !introduceBuild(Open)))
    return false;
  if (!IsFree) {
    More.tag().Role = Tag::Overflow;
    return Open.extend(More.bytes(), Layout.size(), Found);
  }

  // The header goes last: it may announce new records.
  constexpr size_t Head = sizeof(raw::Header);
  Counts Sum(Layout, allocate<char>(Layout.size()));
  bool Done = Sum && Open.read(Found.Offset, Sum.bytes(), Layout.size());
  if (Done && Sum.add(More))
    Done = Open.write(Found.Offset + Head, Sum.bytes() + Head,
                      Layout.size() - Head) &&
           Open.write(Found.Offset, Sum.bytes(), Head);
  if (!Done)
    complain(Sum ? errno : ENOMEM);
  // Before the file's own lock goes, or the next writer would add a shard.
  Open.unlock(Found.lockByte());
  Sum.destroy();
  return Done;
}

/// With no locks, one appending write is all that processes can share.
bool ProfileFile::append(Counts More) {
  File Open(Name.path().text(), File::Append);
  File::Status Before = Open.status();
  if (Open.isOpen() && Open.append(More.bytes(), Layout.size())) {
    Before = Open.status();
    Fingerprints Profile(Layout);
    if (Profile.bytes() && !Open.append(Profile.bytes(), Profile.size()))
      Open.resize(Before.Size);
    return true;
  }
  complain(errno);
  if (Before.IsRegular && Open.status().Size < Before.Size + Layout.size())
    Open.resize(Before.Size);
  return false;
}

bool ProfileFile::add(Counts More) {
  return withFile([&](ShardFile &Open) { return addTo(Open, More); }) ||
         (!IsShared && checkName() && append(More));
}

void ProfileFile::deleteIfUnused() {
  if (!IsShared || !FileIdentity::of(Name.path().text()).Inode)
    return;
  ShardFile Open(Name.path().text(), Layout);
  Counts Sum = Counts::makeEmpty(Layout);
  Counts Shard(Layout, allocate<char>(Layout.size()));
  bool Unused = Sum && Shard && Open.state() == ShardFile::Ready;
  for (Piece Found; Unused && Open.advance(Found);)
    if (!Open.isOurs(Found) || Found.Label.Role != Tag::Fingerprints)
      Unused = Open.isOurs(Found) && Open.isIntact(Found) &&
               Open.tryLock(Found.lockByte()) &&
               Open.read(Found.Offset, Shard.bytes(), Layout.size()) &&
               !Sum.add(Shard);
  if (Unused && Open.state() == ShardFile::Ready)
    unlink(Name.path().text());
  Sum.destroy();
  Shard.destroy();
}

void *ProfileFile::takeLeftRuntime() {
  uintptr_t Left = 0;
  withFile([&](ShardFile &Open) {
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
