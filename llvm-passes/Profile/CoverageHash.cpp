//===- CoverageHash.cpp - Hashes of functions with more counters ----------===//

#include "Profile/CoverageHash.h"
#include "Profile/IndexedProfile.h"
#include "Profile/IndexedWriter.h"
#include "Profile/ProfileVersion.h"

using namespace llvm;

namespace xpgo {

/// LLVM has a use for the lowest of the four top bits.
constexpr uint64_t CoverageTag = uint64_t{0x6} << 60;
constexpr uint64_t TopBit = uint64_t{1} << 63;

/// Its own inverse.
static uint64_t scatter(uint64_t Hash, uint64_t NumCounters) {
  return (Hash ^ NumCounters * 0x9e3779b97f4a7c15) & FunctionHashBits;
}

uint64_t coverageHash(uint64_t StockHash, uint64_t NumCounters) {
  return scatter(StockHash, NumCounters) | CoverageTag;
}

/// A short function's hash is the list of its statements, six bits each, and
/// never wide. A longer one's is an MD5 sum, which is this small once in a
/// million.
static bool mayBeChecksum(uint64_t Hash) { return Hash >> 40; }

static bool isCoverageHash(uint64_t Hash) {
  return (Hash & ~FunctionHashBits) == CoverageTag;
}

/// Records of one stock hash agree on Clang's counters, which come first.
static void restoreStockHashes(std::vector<NamedInstrProfRecord> &Records) {
  for (NamedInstrProfRecord &Record : Records)
    Record.Hash = isCoverageHash(Record.Hash)
                      ? scatter(Record.Hash, Record.Counts.size())
                      : Record.Hash & FunctionHashBits;
  for (NamedInstrProfRecord &Record : Records)
    for (const NamedInstrProfRecord &Other : Records)
      if (Other.Hash == Record.Hash &&
          Other.Counts.size() < Record.Counts.size())
        Record.Counts.resize(Other.Counts.size());
}

static SmallVector<uint64_t> aliasesOf(const NamedInstrProfRecord &Restored) {
  if (!mayBeChecksum(Restored.Hash))
    return {};
  // One wide hash in sixteen only looked like a coverage hash.
  uint64_t Mistaken = scatter(Restored.Hash, Restored.Counts.size());
  if (!HasWideFrontEndHashes)
    return {Mistaken};
  SmallVector<uint64_t> Aliases{Mistaken | CoverageTag};
  for (uint64_t Top = 1; Top < 16; ++Top)
    Aliases.push_back(Restored.Hash | Top << 60);
  return Aliases;
}

static bool needsOtherHashes(const IndexedProfile &Profile) {
  if (Profile.is(InstrProfKind::IRInstrumentation) ||
      Profile.version() < since::TodaysFrontEndHashes)
    return false;
  bool HasMisfit = false, HasAliases = false;
  Profile.forEachFunction([&](StringRef, ArrayRef<uint64_t> Hashes) {
    for (uint64_t Hash : Hashes) {
      bool IsWide = Hash > FunctionHashBits;
      HasMisfit |= isCoverageHash(Hash) ||
                   (mayBeChecksum(Hash) && IsWide != HasWideFrontEndHashes);
      HasAliases |= is_contained(Hashes, Hash ^ TopBit);
    }
  });
  return HasMisfit && !HasAliases;
}

Expected<std::unique_ptr<MemoryBuffer>> withStockHashes(MemoryBufferRef Bytes) {
  Expected<IndexedProfile> Profile = IndexedProfile::open(
      MemoryBuffer::getMemBuffer(Bytes, /*RequiresNullTerminator=*/false),
      IndexedProfile::AlreadyChecked);
  if (!Profile)
    return Profile.takeError();
  if (!needsOtherHashes(*Profile))
    return nullptr;

  FunctionTable Table;
  Table.addKind(Profile->kind());
  for (StringRef Name : Profile->names()) {
    std::vector<NamedInstrProfRecord> Records = Profile->records(Name);
    restoreStockHashes(Records);
    FunctionSum &Function = Table.insert(Name);
    for (NamedInstrProfRecord &Record : Records)
      Table.add(Function, std::move(Record));
  }
  return writeIndexedProfile(Table, aliasesOf);
}

} // namespace xpgo
