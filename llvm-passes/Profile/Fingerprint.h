//===- Fingerprint.h - What a function looked like when it was trained ----===//
//
// Counters mean nothing without the graph that they were placed on. With it,
// they can be solved after the function has changed, and the blocks' hashes say
// which of today's blocks each count belongs to. docs/profile-format.md gives
// the encoding.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_FINGERPRINT_H
#define XPGO_PROFILE_FINGERPRINT_H

#include "Profile/FlowGraph.h"
#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

/// Unlike llvm::hash_combine, it gives the same in every process and release.
inline uint64_t mixHash(uint64_t Hash, uint64_t Value) {
  Hash = (Hash ^ Value) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 31;
}

struct BlockPrint {
  static constexpr unsigned OperationsBits = 11;

  uint16_t Operations = 0; ///< A hash of what it does, the same on any target.
  uint16_t Callees = 0;    ///< A hash of their names; 0 if it calls none.
  uint32_t NumCallSites = 0;
  uint32_t NumSizeSites = 0;

  uint64_t hash() const {
    return mixHash(Operations + 1, uint64_t{Callees} << 16);
  }
  bool operator==(const BlockPrint &Other) const {
    return Operations == Other.Operations && Callees == Other.Callees &&
           NumCallSites == Other.NumCallSites &&
           NumSizeSites == Other.NumSizeSites;
  }
};

struct Fingerprint {
  /// A function with more has no fingerprint.
  static constexpr uint32_t MaxSelects = 1 << 20;

  /// The low bits of the hash of the record that holds the counters.
  uint32_t RecordHash = 0;
  FlowGraph Graph;
  std::vector<BlockPrint> Blocks;

  std::string encode() const;
  static llvm::Expected<Fingerprint> decode(llvm::StringRef Bytes);
  /// Decodes each fingerprint among one function's records, or says why not.
  static std::vector<llvm::Expected<Fingerprint>>
  allIn(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records);
};

/// The hash of the first record that holds \p Encoded. It is a checksum, and
/// keeps different builds' fingerprints apart when profiles are merged.
uint64_t fingerprintRecordHash(llvm::StringRef Encoded);

} // namespace xpgo

#endif
