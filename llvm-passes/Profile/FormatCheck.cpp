//===- FormatCheck.cpp - What the binary formats' checks share ------------===//

#include "Profile/FormatCheck.h"
#include "Profile/ProfileVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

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
                             ", and xpgo reads versions " + Twine(Oldest) +
                             " to " + Twine(Newest));
  constexpr uint64_t LowestFlag = LoopEntriesFlag;
  if (Word % LowestFlag != Version)
    return corrupt("header");
  if (Word & LoopEntriesFlag && !CanCountLoopEntries)
    return createStringError(
        "it counts loop entries, which needs Clang 20 or later");
  return Error::success();
}

static constexpr std::pair<uint64_t, InstrProfKind> KindFlags[] = {
    {VARIANT_MASK_IR_PROF, InstrProfKind::IRInstrumentation},
    {VARIANT_MASK_CSIR_PROF, InstrProfKind::ContextSensitive},
    {VARIANT_MASK_INSTR_ENTRY, InstrProfKind::FunctionEntryInstrumentation},
    {LoopEntriesFlag, LoopEntriesKind},
    {VARIANT_MASK_BYTE_COVERAGE, InstrProfKind::SingleByteCoverage},
    {VARIANT_MASK_FUNCTION_ENTRY_ONLY, InstrProfKind::FunctionEntryOnly}};

InstrProfKind kindOf(uint64_t Flags) {
  InstrProfKind Kind = Flags & VARIANT_MASK_IR_PROF
                           ? InstrProfKind::Unknown
                           : InstrProfKind::FrontendInstrumentation;
  for (auto [Flag, Meaning] : KindFlags)
    if (Flags & Flag)
      Kind |= Meaning;
  return Kind;
}

uint64_t flagsOf(InstrProfKind Kind) {
  uint64_t Flags = 0;
  for (auto [Flag, Meaning] : KindFlags)
    if (static_cast<bool>(Kind & Meaning))
      Flags |= Flag;
  return Flags;
}

bool buildIdsAreSound(ByteReader Ids) {
  while (Ids.remaining() && !Ids.failed()) {
    if (Ids.take(Ids.read()).empty())
      return false;
    Ids.alignTo8();
  }
  return !Ids.failed();
}

/// A list of names is made of blocks, each of which may be compressed. Gives
/// \p Visit each block, and its size once expanded if it is compressed.
static bool
forEachBlock(ByteReader Names,
             function_ref<bool(StringRef, std::optional<uint64_t>)> Visit) {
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
    if (!Visit(Names.take(Compressed ? Compressed : Size),
               Compressed ? std::optional(Size) : std::nullopt))
      return false;
  }
  return !Names.failed();
}

bool namesAreSound(ByteReader Names) {
  return forEachBlock(Names, [](auto...) { return true; });
}

bool forEachName(StringRef Names, function_ref<void(StringRef)> Visit) {
  auto VisitBlock = [&](StringRef Block, std::optional<uint64_t> FullSize) {
    SmallVector<uint8_t> Expanded;
    if (FullSize) {
      if (!compression::zlib::isAvailable() ||
          errorToBool(compression::zlib::decompress(
              arrayRefFromStringRef(Block), Expanded, *FullSize)))
        return false;
      Block = toStringRef(Expanded);
    }
    for (StringRef Name : split(Block, getInstrProfNameSeparator()))
      Visit(Name);
    return true;
  };
  return namesAreSound(ByteReader(Names)) &&
         forEachBlock(ByteReader(Names), VisitBlock);
}

std::optional<SiteCounts> skipValueData(ByteReader &In, SiteVisitor Visit) {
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
      StringRef Pairs = Data.take(Length, sizeof(InstrProfValueData));
      if (Data.failed())
        return std::nullopt;
      if (Visit)
        Visit(Kind, Pairs);
    }
  }
  StringRef Rest = Data.take(Data.remaining());
  if (Data.failed() || !Rest.ltrim('\0').empty())
    return std::nullopt;
  return Sites;
}

} // namespace xpgo
