//===- FingerprintRecords.h - Fingerprints as records of a profile --------===//
//
// The runtime writes a fingerprint as bitmap bytes, each of which takes eight
// in an indexed profile. So xpgo packs it into the values of a memory-operation
// site there. docs/profile-format.md gives both forms.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_FINGERPRINTRECORDS_H
#define XPGO_PROFILE_FINGERPRINTRECORDS_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

bool isPackedFingerprint(const llvm::NamedInstrProfRecord &Record);

struct StoredFingerprint {
  uint64_t Hash = 0; ///< Of its first record in a raw profile.
  std::string Bytes;

  bool isIntact() const;
  /// Whether \p Record holds some of it, in either form.
  bool isIn(const llvm::NamedInstrProfRecord &Record) const;
  llvm::NamedInstrProfRecord pack() const;
};

/// Those among one function's records. A front end's bitmaps look like
/// fingerprints that are not intact.
llvm::SmallVector<StoredFingerprint, 1>
storedFingerprints(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records);

} // namespace xpgo

#endif
