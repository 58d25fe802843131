//===- RawValueData.cpp - Find each record's value sites ------------------===//
//
// Value data is a row of blocks, one for each record that has sites. Only their
// order says whose they are, so damage to a block or a record must not shift
// the rest to their neighbours.
//
//===----------------------------------------------------------------------===//

#include "Profile/RawValueData.h"

using namespace llvm;

namespace xpgo {

static std::optional<ValueBlock> readBlock(const PieceImage &Image,
                                           uint64_t Offset,
                                           std::vector<RawSite> &Sites) {
  ValueBlock Block;
  Block.FirstSite = Sites.size();
  const char *Base = Image.bytes(0, 0).data();
  ByteReader In = Image.at(Offset);
  auto Counts = skipValueData(In, [&](uint32_t Kind, StringRef Pairs) {
    Sites.push_back(
        {static_cast<uint64_t>(Pairs.data() - Base), 0,
         static_cast<uint8_t>(Kind),
         static_cast<uint8_t>(Pairs.size() / sizeof(format::Pair))});
  });
  if (!Counts || *Counts == SiteCounts{}) {
    Sites.resize(Block.FirstSite);
    return std::nullopt;
  }
  Block.Counts = *Counts;
  Block.NumSites = Sites.size() - Block.FirstSite;
  Block.End = Offset + In.position();
  return Block;
}

/// With too many or too few blocks, the fault lies where pairing from the front
/// and pairing from the back both fit. Only the blocks outside that are kept.
static std::vector<ValueBlock> realign(ArrayRef<ValueBlock> Blocks,
                                       ArrayRef<SiteCounts> Wanted) {
  size_t Common = std::min(Blocks.size(), Wanted.size());
  size_t Front = 0, Back = 0;
  while (Front < Common && Blocks[Front].Counts == Wanted[Front])
    ++Front;
  while (Back < Common && Blocks.rbegin()[Back].Counts == Wanted.rbegin()[Back])
    ++Back;
  std::vector<ValueBlock> Paired(Wanted.size());
  copy(Blocks.take_front(std::min(Front, Common - Back)), Paired.begin());
  ArrayRef<ValueBlock> Last = Blocks.take_back(std::min(Back, Common - Front));
  copy(Last, Paired.end() - Last.size());
  return Paired;
}

RawValueData readValueData(const PieceImage &Image, uint64_t Start,
                           ArrayRef<SiteCounts> Wanted) {
  RawValueData Data;
  Data.End = Start;
  uint64_t DataEnd = Image.filled().empty() ? 0 : Image.filled().back().second;
  bool IsLost = false;
  for (uint64_t Offset = Start; Offset < DataEnd;) {
    if (auto Block = readBlock(Image, Offset, Data.Sites)) {
      Data.Blocks.push_back(*Block);
      Offset = Data.End = Block->End;
      IsLost = false;
      continue;
    }
    if (!IsLost) {
      if (Data.Blocks.size() >= Wanted.size())
        break;
      Data.Blocks.emplace_back();
    }
    IsLost = true;
    Offset += 8;
  }
  Data.HasStrayBlocks = Data.Blocks.size() > Wanted.size();
  if (IsLost || Data.Blocks.size() < Wanted.size()) {
    ByteReader Next = Image.at(Data.End);
    Data.IsCut =
        Next.read<uint32_t>() > Image.size() - Data.End || Next.failed();
    Data.End = Image.size();
  }
  if (Data.Blocks.size() != Wanted.size())
    Data.Blocks = realign(Data.Blocks, Wanted);
  return Data;
}

} // namespace xpgo
