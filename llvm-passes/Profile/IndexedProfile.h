//===- IndexedProfile.h - Look functions up in a .profdata ----------------===//

#ifndef XPGO_PROFILE_INDEXEDPROFILE_H
#define XPGO_PROFILE_INDEXEDPROFILE_H

#include "llvm/ProfileData/InstrProfReader.h"

namespace xpgo {

class IndexedProfile {
public:
  /// The checks read the whole file. Skip them only if it has passed already.
  enum Trust : bool { Check, AlreadyChecked };

  static llvm::Expected<IndexedProfile>
  open(std::unique_ptr<llvm::MemoryBuffer> Bytes, Trust Level = Check);

  llvm::InstrProfKind kind() const { return Reader->getProfileKind(); }
  bool is(llvm::InstrProfKind Kind) const {
    return static_cast<bool>(kind() & Kind);
  }
  llvm::ProfileSummary &summary(bool ContextSensitive) const {
    return Reader->getSummary(ContextSensitive);
  }

  auto names() const { return Table->keys(); }
  /// Every record with this name, whatever its hash.
  std::vector<llvm::NamedInstrProfRecord> records(llvm::StringRef Name) const;
  /// Gives each name and its records' hashes, without reading their counts.
  void forEachFunction(
      llvm::function_ref<void(llvm::StringRef, llvm::ArrayRef<uint64_t>)> Visit)
      const;

  /// The part of the checks that needs a file of sound structure.
  llvm::Error checkContents() const;

private:
  std::unique_ptr<llvm::IndexedInstrProfReader> Reader;
  std::unique_ptr<llvm::OnDiskHashTableImplV3> Table;
};

} // namespace xpgo

#endif
