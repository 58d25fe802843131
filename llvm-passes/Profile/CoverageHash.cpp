//===- CoverageHash.cpp - Hashes of functions with more counters ----------===//

#include "Profile/CoverageHash.h"
#include "Profile/IndexedProfile.h"
#include "Profile/IndexedWriter.h"

using namespace llvm;

namespace xpgo {

/// Clang leaves a hash's top four bits clear. LLVM has a use for the lowest.
constexpr uint64_t StockBits = NamedInstrProfRecord::FUNC_HASH_MASK;
constexpr uint64_t CoverageTag = uint64_t{0x6} << 60;

/// Its own inverse.
uint64_t coverageHash(uint64_t StockHash, uint64_t NumCounters) {
  constexpr uint64_t Scatter = 0x9e3779b97f4a7c15;
  return StockHash ^ CoverageTag ^ (NumCounters * Scatter & StockBits);
}

static bool isCoverageHash(uint64_t Hash) {
  return (Hash & ~StockBits) == CoverageTag;
}

/// Records of one stock hash agree on Clang's counters, which come first.
static void restoreStockHashes(std::vector<NamedInstrProfRecord> &Records) {
  for (NamedInstrProfRecord &Record : Records)
    if (isCoverageHash(Record.Hash))
      Record.Hash = coverageHash(Record.Hash, Record.Counts.size());
  for (NamedInstrProfRecord &Record : Records)
    for (const NamedInstrProfRecord &Other : Records)
      if (Other.Hash == Record.Hash &&
          Other.Counts.size() < Record.Counts.size())
        Record.Counts.resize(Other.Counts.size());
}

Expected<std::unique_ptr<MemoryBuffer>> withStockHashes(MemoryBufferRef Bytes) {
  Expected<IndexedProfile> Profile = IndexedProfile::open(
      MemoryBuffer::getMemBuffer(Bytes, /*RequiresNullTerminator=*/false),
      IndexedProfile::AlreadyChecked);
  if (!Profile)
    return Profile.takeError();
  // Before version 13, Clang's hashes used every bit.
  auto Header = cantFail(IndexedInstrProf::Header::readFromBuffer(
      Bytes.getBuffer().bytes_begin()));
  bool IsNeeded = false;
  if (!Profile->is(InstrProfKind::IRInstrumentation) &&
      Header.getIndexedProfileVersion() >= IndexedInstrProf::Version13)
    Profile->forEachFunction([&](StringRef, ArrayRef<uint64_t> Hashes) {
      IsNeeded |= any_of(Hashes, isCoverageHash);
    });
  if (!IsNeeded)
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
  return writeIndexedProfile(Table);
}

} // namespace xpgo
