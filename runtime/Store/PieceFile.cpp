//===- PieceFile.cpp - A profile file, open and locked --------------------===//

#include "PieceFile.h"
#include "../Platform/Memory.h"
#include <errno.h>

namespace xpgo::runtime {

/// Locked by whoever is searching the file or adding a piece.
static constexpr uint64_t DirectoryByte = 0;

PieceFile::PieceFile(const char *Path, Mode Use, uint64_t Version,
                     const KeptDescriptor *Instead)
    : File(Path, Use, Instead), Version(Version) {
  if (!isOpen()) {
    Condition = errno == EACCES ? Forbidden : Failed;
    return;
  }
  About = status();
  if (!About.IsRegular || !About.IsTrusted) {
    Condition = AppendOnly;
    return;
  }
  IsLocked = waitForLock(DirectoryByte);
  Condition = IsLocked ? Ready : errno == ETIMEDOUT ? Stuck : Unlockable;
  About = status();
}

void PieceFile::letOthersIn() {
  if (IsLocked)
    unlock(DirectoryByte);
  IsLocked = false;
}

bool PieceFile::fail(State Cause) {
  Condition = Cause;
  return false;
}

bool PieceFile::skipZeros(uint64_t &Offset) const {
  uint64_t Words[128];
  while (Offset + 8 <= About.Size) {
    size_t Count = min<uint64_t>((About.Size - Offset) / 8, 128);
    if (!read(Offset, Words, Count * 8))
      return false;
    for (size_t Index = 0; Index < Count; ++Index, Offset += 8)
      if (Words[Index])
        return true;
    Offset = min(nextData(Offset), About.Size / 8 * 8);
  }
  return true;
}

/// Finds the size of a profile that has no tag, such as stock Clang's.
bool PieceFile::measure(const raw::Header &Header, Piece &Found) const {
  Found.Size = Header.namesOffset() + alignTo(Header.NamesSize, 8);
  for (uint64_t Index = 0; Index < Header.NumRecords; ++Index) {
    raw::Record Record;
    if (!read(Found.Offset + Header.recordsOffset() + Index * sizeof(Record),
              &Record, sizeof(Record)))
      return false;
    if (!Record.NumSites[raw::CallTarget] && !Record.NumSites[raw::MemorySize])
      continue;
    raw::ValueData Data;
    if (!read(Found.end(), &Data, sizeof(Data)))
      return false;
    Found.Size += Data.Size;
  }
  return !Header.NumVTables;
}

bool PieceFile::readPiece(uint64_t Offset, Piece &Found) const {
  raw::Header Header;
  if (!read(Offset, &Header, sizeof(Header)) || Header.Magic != raw::Magic ||
      Header.Version != Version)
    return false;
  Found = {Offset};
  Found.IsCovered = !Header.NumRecords;
  uint64_t TagOffset = Offset + Header.countersOffset() - sizeof(Tag);
  Tag Label = {};
  if (Header.PaddingBeforeCounters >= sizeof(Tag))
    read(TagOffset, &Label, sizeof(Label));
  if (Label.Magic == Tag::CurrentMagic) {
    Found.TagOffset = TagOffset;
    Found.Label = Label;
  }
  if (Found.TagOffset || Label.Magic == Tag::Version1Magic)
    Found.Size = Label.Size;
  else if (!measure(Header, Found))
    return false;
  return Found.Size >= sizeof(Header) && Found.Size <= About.Size - Offset;
}

bool PieceFile::advance(Piece &Current) {
  uint64_t Offset = Current.end();
  if (!skipZeros(Offset))
    return fail(Alien);
  if (Offset == About.Size)
    return Current.Label.IsFollowed && fail(Alien);
  // Readers need a profile at the very start.
  Piece Next;
  if ((Offset && !Current.end()) || !readPiece(Offset, Next))
    return fail(Alien);
  // A writer was killed before it had written this one's tag.
  if (Next.IsCovered && !Next.TagOffset && Next.end() == About.Size &&
      !Current.Label.IsFollowed) {
    About.Size = Current.end();
    return !resize(About.Size) && fail(Failed);
  }
  Current = Next;
  return true;
}

bool PieceFile::cover(uint64_t Offset, uint64_t Size,
                      size_t CountersOffset) const {
  raw::Header Placeholder = raw::emptyHeader(Version);
  Placeholder.PaddingBeforeCounters = CountersOffset - sizeof(Placeholder);
  Placeholder.PaddingAfterCounters = Size - CountersOffset;
  return write(Offset, &Placeholder, sizeof(Placeholder));
}

/// A kill can cut a write only between pages. So a placeholder covers the piece
/// until its own header replaces that.
bool PieceFile::fill(const Contents &New, const Piece &Added) const {
  constexpr size_t Head = sizeof(raw::Header);
  auto WritePart = [&](size_t Begin, size_t End) {
    return !New.Bytes ||
           write(Added.Offset + Begin, New.Bytes + Begin, End - Begin);
  };
  // A reader that measured the file before it grew must find nothing cut short,
  // so it grows first. But zeros alone are no profile.
  return (Added.Offset || cover(0, Head, Head)) &&
         (Added.end() <= About.Size || resize(Added.end())) &&
         (!New.IsReserved || reserve(Added.Offset, Added.Size)) &&
         cover(Added.Offset, Added.Size, New.CountersOffset) &&
         WritePart(Head, New.CountersOffset - sizeof(Tag)) &&
         WritePart(New.CountersOffset + New.NumZeroBytes, New.Size) &&
         write(Added.TagOffset, &Added.Label, sizeof(Tag)) &&
         WritePart(0, Head);
}

bool PieceFile::add(const Contents &New, Piece &Last) {
  Piece Added;
  Added.Offset = alignTo(Last.end(), mappingAlignment());
  // LLVM reads all of a file whose length is a multiple of the page size, holes
  // and all. It maps any other.
  Added.Size = alignTo(New.Size + 8, 4096) - 8;
  Added.TagOffset = Added.Offset + New.CountersOffset - sizeof(Tag);
  Added.Label = New.Label;
  Added.Label.Size = Added.Size;
  Added.IsCovered = !New.Bytes;
  if (!fill(New, Added)) {
    int Errno = errno;
    resize(Last.end());
    errno = Errno;
    return fail(Failed);
  }
  if (uint32_t Yes = 1; Last.TagOffset)
    write(Last.TagOffset + offsetof(Tag, IsFollowed), &Yes, sizeof(Yes));
  About.Size = max(About.Size, Added.end());
  Last = Added;
  return true;
}

} // namespace xpgo::runtime
