//===- ShardFile.cpp - A profile file, open and locked --------------------===//

#include "ShardFile.h"
#include <errno.h>
#include <unistd.h>

namespace xpgo::runtime {

static constexpr uint64_t DirectoryByte = 0;

ShardFile::ShardFile(char *Path, const ShardLayout &Layout, Mode Use)
    : File(Path, Use), Layout(Layout) {
  if (!isOpen()) {
    Condition = errno == EACCES ? Forbidden : Failed;
    return;
  }
  About = status();
  InUse = About.Identity;
  DescriptorInUse = Descriptor;
  errno = 0;
  Locked = About.IsRegular && About.IsTrusted && waitForLock(DirectoryByte);
  Condition = Locked ? Ready : errno == ETIMEDOUT ? Stuck : AppendOnly;
  About = status();
}

ShardFile::~ShardFile() {
  letOthersIn();
  DescriptorInUse = 0;
}

void ShardFile::closeInherited() {
  if (DescriptorInUse && FileIdentity::of(DescriptorInUse) == InUse)
    close(DescriptorInUse);
  DescriptorInUse = 0;
}

void ShardFile::letOthersIn() {
  int Errno = errno;
  if (Locked)
    unlock(DirectoryByte);
  Locked = false;
  errno = Errno;
}

bool ShardFile::skipZeros(uint64_t &Offset) const {
  uint64_t Words[32];
  while (Offset + 8 <= About.Size) {
    uint64_t Left = (About.Size - Offset) / 8;
    size_t Count = Left < 32 ? Left : 32;
    if (!read(Offset, Words, Count * 8))
      return false;
    for (size_t Index = 0; Index < Count; ++Index, Offset += 8)
      if (Words[Index])
        return true;
  }
  return true;
}

/// The process that counts in a shard may be rewriting its header.
bool ShardFile::readHeader(uint64_t Offset, raw::Header &Header) const {
  raw::Header Again = {};
  do
    Header = Again;
  while (read(Offset, &Again, sizeof(Again)) &&
         __builtin_memcmp(&Header, &Again, sizeof(Again)) != 0);
  return Header.Magic != 0;
}

/// Finds the size of a profile that has no Tag, such as stock Clang's.
bool ShardFile::measure(const raw::Header &Header, Piece &Found) const {
  uint64_t End =
      Found.Offset + Header.namesOffset() + alignTo(Header.NamesSize, 8);
  for (uint64_t Index = 0; Index < Header.NumRecords; ++Index) {
    raw::Record Record;
    if (!read(Found.Offset + Header.recordsOffset() + Index * sizeof(Record),
              &Record, sizeof(Record)))
      return false;
    if (!Record.NumSites[raw::CallTarget] && !Record.NumSites[raw::MemorySize])
      continue;
    raw::ValueData Data;
    if (!read(End, &Data, sizeof(Data)))
      return false;
    End += Data.Size;
  }
  Found.TagOffset = 0;
  Found.Label = {};
  Found.Label.Size = End - Found.Offset;
  return !Header.NumVTables;
}

bool ShardFile::advance(Piece &Current) {
  uint64_t Offset = Current.end();
  bool Sound = skipZeros(Offset);
  if (Sound && Offset == About.Size && (Current.end() || !Offset)) {
    About.Size = Current.end(); // Zeros at the end can be used again.
    return false;
  }

  // Readers need a profile at the very start, and all of one kind.
  raw::Header Header;
  Sound = Sound && (Current.end() || !Offset) && readHeader(Offset, Header) &&
          Header.Magic == raw::Magic &&
          Header.Version == Layout.header().Version;
  if (Sound) {
    Current.Offset = Offset;
    Current.TagOffset = Offset + Header.countersOffset() - sizeof(Tag);
    bool Tagged = Header.PaddingBeforeCounters >= sizeof(Tag) &&
                  read(Current.TagOffset, &Current.Label, sizeof(Tag)) &&
                  Current.Label.Magic == format::TagMagic;
    if (Tagged && Current.Label.Role == Tag::Unfinished) {
      About.Size = Offset;
      if (!resize(Offset))
        Condition = Failed;
      return false;
    }
    Sound = (Tagged || measure(Header, Current)) &&
            Current.Label.Size >= sizeof(Header) &&
            Current.Label.Size <= About.Size - Offset;
  }
  if (!Sound)
    Condition = Alien;
  return Sound;
}

bool ShardFile::isIntact(const Piece &Found, const ShardLayout &Kind) const {
  raw::Header Header;
  return isOurs(Found) && Found.Label.Role != Tag::Fingerprints &&
         Found.Label.Size == Kind.size() &&
         read(Found.Offset, &Header, sizeof(Header)) && Kind.allows(Header);
}

namespace {

/// The smallest profile that can be of any size: its value data may be padded.
struct Placeholder {
  static constexpr auto &Name = format::PlaceholderName;
  static constexpr uint64_t NameHash =
      0x33e0aca1231e1284; // The low half of its MD5.

  raw::Header Header;
  raw::Record Record;
  Tag Label;
  uint64_t Counter;
  char Names[alignTo(raw::nameEntrySize(sizeof(Name) - 1), 8)];
  raw::ValueData Data;
  raw::ValueKindHeader Kind;
  uint64_t SiteSizes;
};

} // namespace

bool ShardFile::writePlaceholder(uint64_t Offset, uint64_t Size) const {
  Placeholder Stand = {};
  Stand.Header = raw::smallHeader(Layout.header().Version, sizeof(Tag));
  Stand.Header.NumRecords = 1;
  Stand.Header.NamesSize = sizeof(Stand.Names);
  Stand.Record.NameHash = Placeholder::NameHash;
  Stand.Record.NumCounters = Stand.Record.NumSites[raw::MemorySize] = 1;
  Stand.Label = {format::TagMagic, 0, Size, Tag::Unfinished, 0, 0};
  raw::writeName(Stand.Names, Placeholder::Name, sizeof(Placeholder::Name) - 1);
  Stand.Data = {static_cast<uint32_t>(Size - offsetof(Placeholder, Data)), 1};
  Stand.Kind = {raw::MemorySize, 1};
  return write(Offset, &Stand, sizeof(Stand));
}

/// A kill can cut a write only between pages. So a placeholder, written within
/// one, covers the new profile until its first bytes replace that in one write.
bool ShardFile::extend(const char *Profile, uint64_t Size, Piece &Added) {
  constexpr size_t Head = sizeof(Placeholder);
  uint64_t Offset = alignTo(About.Size, pageSize());
  // A reader that measured the file before it grew must find nothing cut short,
  // so it grows first. But zeros alone are no profile.
  if ((Offset || writePlaceholder(0, Head)) && resize(Offset + Size) &&
      writePlaceholder(Offset, Size) &&
      write(Offset + Head, Profile + Head, Size - Head) &&
      write(Offset, Profile, Head)) {
    About.Size = Offset + Size;
    Added.Offset = Offset;
    Added.Label.Size = Size;
    return true;
  }
  int Errno = errno;
  resize(About.Size);
  errno = Errno;
  Condition = Failed;
  return false;
}

} // namespace xpgo::runtime
