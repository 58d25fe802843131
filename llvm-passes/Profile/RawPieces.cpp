//===- RawPieces.cpp - Find the raw profiles in a file --------------------===//
//
// 1. Search all of the file's data for the magic that starts a profile. So a
//    size that is wrong, or a cut, cannot swallow the profile that follows.
// 2. Read each header and tag, and check that they fit the space up to the
//    next magic.
// 3. Find each covered shard's baseline.
//
//===----------------------------------------------------------------------===//

#include "Profile/RawPieces.h"
#include "Profile/FormatCheck.h"
#include <map>

using namespace llvm;
using xpgo::format::Tag;

namespace xpgo {

namespace {

/// From one magic to the next. The first starts the file, with or without one.
struct Stretch {
  uint64_t Begin, DataEnd, End;
};

class PieceFinder {
public:
  explicit PieceFinder(SparseFile &File) : File(File), FileSize(File.size()) {}

  RawFile find() {
    std::vector<Stretch> Stretches = splitAtMagics();
    for (const Stretch &Part : Stretches) {
      if (Part.DataEnd == Part.Begin)
        continue;
      if (Error Problem = addPiece(Part))
        leaveOut(Part.Begin, Part.End - Part.Begin, std::move(Problem));
    }
    if (ExpectsMore && File.size() == FileSize)
      note(FileSize, cutShort());
    findBaselines();
    return std::move(Result);
  }

  /// Where it found damage.
  ArrayRef<uint64_t> troubles() const { return Troubles; }

private:
  void leaveOut(uint64_t Offset, uint64_t Size, Error Reason) {
    Troubles.push_back(Offset);
    Result.Found.leaveOutBytes(Size, std::move(Reason));
  }

  void note(uint64_t Offset, Error Reason) {
    Troubles.push_back(Offset);
    Result.Found.note(std::move(Reason));
  }

  std::vector<Stretch> splitAtMagics() {
    // In either byte order, a magic has this byte at one end.
    constexpr char Marker = '\xff';
    constexpr uint64_t Rest = sizeof(uint64_t) - 1;
    std::vector<Stretch> Stretches = {{0, 0, FileSize}};
    std::string Window;
    uint64_t WindowEnd = 0;
    File.forEachRun(0, FileSize, [&](uint64_t Offset, StringRef Run) {
      // A magic may span two runs.
      Window.erase(0, Offset == WindowEnd && Window.size() > Rest
                          ? Window.size() - Rest
                          : Window.size());
      Window += Run;
      WindowEnd = Offset + Run.size();
      StringRef Bytes = Window;
      uint64_t Base = WindowEnd - Bytes.size();
      auto ExtendData = [&](uint64_t End) {
        if (size_t Size = Bytes.take_front(End).rtrim('\0').size())
          Stretches.back().DataEnd =
              std::max(Stretches.back().Begin, Base + Size);
      };
      for (size_t At = 0; (At = Bytes.find(Marker, At)) != Bytes.npos; ++At) {
        for (size_t Start : {At - Rest, At}) {
          if (formatOf(Bytes.substr(Start)) != ProfileFormat::Raw)
            continue;
          ExtendData(Start);
          Stretches.back().End = Base + Start;
          Stretches.push_back({Base + Start, Base + Start, FileSize});
        }
      }
      ExtendData(Bytes.size());
    });
    return Stretches;
  }

  static RawHeader readFields(ByteReader &In) {
    RawHeader H = {};
    auto Read = [&](auto &...Fields) { ((Fields = In.read()), ...); };
    Read(H.Magic, H.Version, H.BinaryIdsSize, H.NumData,
         H.PaddingBytesBeforeCounters, H.NumCounters,
         H.PaddingBytesAfterCounters, H.NumBitmapBytes,
         H.PaddingBytesAfterBitmapBytes);
    if (H.hasUniformCounters())
      Read(H.NumUniformCounters, H.PaddingBytesAfterUniformCounters,
           H.UniformCountersDelta);
    Read(H.NamesSize, H.CountersDelta, H.BitmapDelta, H.NamesDelta,
         H.NumVTables, H.VNamesSize, H.ValueKindLast);
    return H;
  }

  Error readHeader(RawPiece &Piece) {
    StringRef Bytes =
        File.read(Piece.Offset, std::min(Piece.Size, sizeof(RawHeader)));
    if (formatOf(Bytes) != ProfileFormat::Raw)
      return Bytes.size() < sizeof(uint64_t) ? cutShort() : corrupt("header");
    Piece.Order = Bytes[0] == '\xff' ? endianness::big : endianness::little;
    ByteReader In(Bytes, Piece.Order);
    const RawHeader &Header = Piece.Header = readFields(In);
    if (In.failed())
      return cutShort();
    Piece.PointerSize =
        Header.Magic == RawInstrProf::getMagic<uint64_t>() ? 8 : 4;
    if (Error Problem =
            checkVersion(Header.Version, OldestRawVersion, NewestRawVersion))
      return Problem;
    if (Header.ValueKindLast != IPVK_Last || Header.BinaryIdsSize % 8 ||
        Header.Version & VARIANT_MASK_MEMPROF)
      return corrupt("header");
    Piece.Sections = sectionsOf(Piece);
    return Piece.Sections.Counters > Piece.Size ? cutShort() : Error::success();
  }

  static RawSections sectionsOf(const RawPiece &Piece) {
    const RawHeader &Header = Piece.Header;
    uint64_t End = Header.storedSize();
    auto Skip = [&](uint64_t Count, uint64_t Size, uint64_t Padding) {
      End = SaturatingAdd(SaturatingMultiply(Count, Size), Padding, End);
      return End;
    };
    return {Skip(Header.BinaryIdsSize, 1, 0),
            Skip(Header.NumData, Piece.recordSize(),
                 Header.PaddingBytesBeforeCounters),
            Skip(Header.NumCounters, Piece.counterSize(),
                 Header.PaddingBytesAfterCounters),
            Skip(Header.NumUniformCounters, sizeof(uint64_t),
                 SaturatingAdd(Header.NumBitmapBytes,
                               Header.PaddingBytesAfterBitmapBytes,
                               Header.PaddingBytesAfterUniformCounters)),
            Skip(Header.NamesSize, 1, -Header.NamesSize % 8),
            Skip(Header.NumVTables, Piece.vtableSize(), 0),
            Skip(Header.VNamesSize, 1, -Header.VNamesSize % 8)};
  }

  /// Whatever stands in the tag's place, with or without its magic.
  Tag readTag(const RawPiece &Piece) {
    if (Piece.Header.PaddingBytesBeforeCounters < sizeof(Tag))
      return {};
    ByteReader In(
        File.read(Piece.Offset + Piece.Sections.Counters - sizeof(Tag),
                  sizeof(Tag)),
        Piece.Order);
    Tag Found = {};
    Found.Magic = In.read();
    Found.Signature = In.read();
    Found.Size = In.read();
    if (Found.Magic == Tag::Version1Magic) {
      Found.Role = In.read();
      return Found;
    }
    Found.BaselineDistance = In.read();
    for (uint32_t *Field :
         {&Found.Role, &Found.IsFollowed, &Found.HasRecords, &Found.IsUsed})
      *Field = In.read<uint32_t>();
    return Found;
  }

  Error addPiece(const Stretch &Part) {
    RawPiece Piece;
    Piece.Offset = Part.Begin;
    Piece.Size = Part.End - Part.Begin;
    Piece.DataSize = Part.DataEnd - Part.Begin;
    bool WasAnnounced = std::exchange(ExpectsMore, false);
    if (Error Problem = readHeader(Piece))
      return Problem;
    Tag Found = readTag(Piece);
    // A piece is only announced once it has its tag.
    if (Piece.isCovered() && !Found.Role && !Found.IsUsed &&
        !(WasAnnounced && Piece.DataSize > Piece.Header.storedSize()))
      return passOverPlaceholder(Piece);
    if (Found.Magic == Tag::CurrentMagic || Found.Magic == Tag::Version1Magic) {
      Piece.Tag = Found;
      return addTagged(Piece);
    }
    if (Piece.isCovered())
      return corrupt("tag");
    if (Piece.Sections.Values > Piece.Size)
      return cutShort();
    // No record's value data can end in more zeros than this.
    constexpr uint64_t MaxZeros = uint64_t{UINT16_MAX} * 256;
    Piece.Size = std::min(Piece.Size, Piece.DataSize + MaxZeros);
    Result.Pieces.push_back(Piece);
    return Error::success();
  }

  Error passOverPlaceholder(RawPiece &Piece) {
    // Such a profile's records are in the program, or its debug information.
    if (Piece.Header.NumCounters > 1 && !Piece.Header.NamesSize &&
        Piece.Header.PaddingBytesBeforeCounters < sizeof(Tag))
      return createStringError("it holds no functions");
    if (Piece.Header.NamesSize)
      return corrupt("header");
    endAt(Piece, Piece.Sections.Values);
    return Error::success();
  }

  /// Only zeros may stand between that end and the next piece.
  void endAt(RawPiece &Piece, uint64_t Size) {
    Piece.IsCut = Size > Piece.Size;
    if (Piece.IsCut) {
      note(Piece.Offset, cutShort());
      return;
    }
    if (Piece.DataSize > Size) {
      leaveOut(Piece.Offset + Size, Piece.Size - Size, corrupt("header"));
      Piece.DataSize = 0;
    }
    Piece.Size = Size;
  }

  Error addTagged(RawPiece &Piece) {
    const Tag &Own = Piece.Tag;
    bool IsVersion1 = Own.Magic == Tag::Version1Magic;
    if (Own.Size >= Piece.Sections.Values)
      endAt(Piece, Own.Size);
    else if (Piece.isCovered())
      return corrupt("tag");
    else
      note(Piece.Offset, corrupt("header"));
    // Version 1 does not say whether more follows, but a file has a shard.
    HasShard |= Own.Role != Tag::Fingerprints;
    ExpectsMore = IsVersion1 ? !HasShard : Own.IsFollowed;

    if (!Piece.isCovered()) {
      // Version 1's placeholder has a record, and no role.
      if (!IsVersion1 || Own.Role || Own.Signature)
        Result.Pieces.push_back(Piece);
      return Error::success();
    }
    switch (IsVersion1 ? 0 : Own.Role) {
    case Tag::Shard:
    case Tag::Sum:
      Result.Pieces.push_back(Piece);
      return Error::success();
    case Tag::Baseline:
      Baselines[Piece.Offset] = Piece;
      return Error::success();
    case Tag::Fingerprints:
    case Tag::Muted:
      return Error::success();
    default:
      return corrupt("tag");
    }
  }

  void findBaselines() {
    erase_if(Result.Pieces, [&](RawPiece &Shard) {
      if (!Shard.isCovered() || !Shard.Tag.BaselineDistance)
        return false;
      auto Found = Baselines.find(Shard.Offset + Shard.Tag.BaselineDistance);
      if (Found == Baselines.end() ||
          Found->second.Tag.Signature != Shard.Tag.Signature) {
        leaveOut(Shard.Offset, Shard.Size,
                 createStringError("it has lost a shard's baseline"));
        return true;
      }
      Shard.BaselineSize = Found->second.Size;
      return false;
    });
  }

  SparseFile &File;
  uint64_t FileSize;
  RawFile Result;
  std::map<uint64_t, RawPiece> Baselines;
  std::vector<uint64_t> Troubles;
  bool HasShard = false;
  bool ExpectsMore = false;
};

} // namespace

// The file is sound at every instant, but reading it takes many. A search that
// a growing file overtakes sees a new piece's body without its header. So only
// damage that is found twice is believed. The file's lock would prevent that,
// but a compiler that is stopped while it holds the lock would stop the
// program.
RawFile findRawPieces(SparseFile &File) {
  constexpr unsigned MaxSearches = 16;
  std::vector<uint64_t> Earlier;
  for (unsigned Searches = 1;; ++Searches) {
    PieceFinder Finder(File);
    RawFile Result = Finder.find();
    if (Finder.troubles().empty() || Finder.troubles() == ArrayRef(Earlier) ||
        Searches == MaxSearches)
      return Result;
    Earlier = Finder.troubles();
  }
}

} // namespace xpgo
