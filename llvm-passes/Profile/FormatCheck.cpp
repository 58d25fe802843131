//===- FormatCheck.cpp - What the binary formats' checks share ------------===//

#include "Profile/FormatCheck.h"

using namespace llvm;

namespace xpgo {

/// zlib cannot do better.
static constexpr uint64_t MaxCompressionRatio = 1032;

static bool isRawMagic(uint64_t Magic) {
  return Magic == RawInstrProf::getMagic<uint64_t>() ||
         Magic == RawInstrProf::getMagic<uint32_t>();
}

ProfileFormat formatOf(StringRef Bytes) {
  uint64_t Magic = ByteReader(Bytes).read();
  if (Magic == IndexedInstrProf::Magic)
    return ProfileFormat::Indexed;
  return isRawMagic(Magic) || isRawMagic(byteswap(Magic))
             ? ProfileFormat::Raw
             : ProfileFormat::Other;
}

Error cutShort() { return createStringError("it is cut short"); }

Error corrupt(const Twine &Part) {
  return createStringError("it has a corrupt " + Part);
}

Error checkVersion(uint64_t Word, uint64_t Oldest, uint64_t Newest) {
  uint64_t Version = GET_VERSION(Word);
  if (Version < Oldest || Version > Newest)
    return createStringError("it has format version " + Twine(Version) +
                             ", and LLVM 22 writes version " + Twine(Newest));
  constexpr uint64_t LowestFlag = VARIANT_MASK_INSTR_LOOP_ENTRIES;
  return Word % LowestFlag == Version ? Error::success() : corrupt("header");
}

bool buildIdsAreSound(ByteReader Ids) {
  while (Ids.remaining() && !Ids.failed()) {
    if (Ids.take(Ids.read()).empty())
      return false;
    Ids.alignTo8();
  }
  return !Ids.failed();
}

bool namesAreSound(ByteReader Names) {
  while (Names.remaining() && !Names.failed()) {
    ByteReader Ahead = Names;
    if (Ahead.read<uint8_t>() == 0) {
      Names = Ahead;
      continue;
    }
    uint64_t Size = Names.readVariable();
    uint64_t Compressed = Names.readVariable();
    if (Compressed && Size / MaxCompressionRatio > Compressed)
      return false;
    Names.take(Compressed ? Compressed : Size);
  }
  return !Names.failed();
}

std::optional<SiteCounts> skipValueData(ByteReader &In, SiteCheck IsSound,
                                        bool MayCoverBytes) {
  auto Size = In.read<uint32_t>();
  auto NumKinds = In.read<uint32_t>();
  if (Size < 8 || Size % 8 || NumKinds > IPVK_Last + 1)
    return std::nullopt;
  ByteReader Data = In.nested(Size - 8);
  SiteCounts Sites{};
  while (NumKinds--) {
    auto Kind = Data.read<uint32_t>();
    if (Kind > IPVK_Last || Sites[Kind])
      return std::nullopt;
    Sites[Kind] = Data.read<uint32_t>();
    StringRef Lengths = Data.take(Sites[Kind]);
    Data.alignTo8();
    for (uint8_t Length : Lengths.bytes()) {
      ByteReader Pairs = Data.nested(Length * sizeof(InstrProfValueData));
      if (IsSound && !IsSound(Kind, Pairs))
        return std::nullopt;
    }
  }
  StringRef Rest = Data.take(Data.remaining());
  if (Data.failed() || (!MayCoverBytes && !Rest.ltrim('\0').empty()))
    return std::nullopt;
  return Sites;
}

} // namespace xpgo
