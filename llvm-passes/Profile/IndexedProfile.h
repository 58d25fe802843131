//===- IndexedProfile.h - Look functions up in a .profdata ----------------===//

#ifndef XPGO_PROFILE_INDEXEDPROFILE_H
#define XPGO_PROFILE_INDEXEDPROFILE_H

#include "Profile/IndexedFormat.h"
#include "llvm/ProfileData/InstrProfReader.h"

namespace xpgo {

class IndexedProfile {
public:
  /// The checks read the whole file. Skip them only if it has passed already.
  enum Trust : bool { Check, AlreadyChecked };

  static llvm::Expected<IndexedProfile>
  open(std::unique_ptr<llvm::MemoryBuffer> Bytes, Trust Level = Check);

  llvm::InstrProfKind kind() const;
  uint64_t version() const { return Header.version(); }
  /// Whether this build's Clang and LLVM can open the file too.
  bool suitsLLVM() const { return version() <= OwnIndexedVersion; }
  bool is(llvm::InstrProfKind Kind) const {
    return static_cast<bool>(kind() & Kind);
  }
  llvm::ProfileSummary &summary(bool ContextSensitive) const {
    return *Summaries[ContextSensitive];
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
  /// Finds a name's records, and leaves them as they are stored.
  struct Lookup : llvm::InstrProfLookupTrait {
    using InstrProfLookupTrait::InstrProfLookupTrait;
    using data_type = llvm::StringRef;
    // NOLINTNEXTLINE(readability-identifier-naming): LLVM's table calls it.
    static data_type ReadData(llvm::StringRef, const unsigned char *Start,
                              offset_type Size) {
      return {reinterpret_cast<const char *>(Start), Size};
    }
  };
  using NameTable = llvm::OnDiskIterableChainedHashTable<Lookup>;

  std::unique_ptr<llvm::MemoryBuffer> File;
  IndexedHeader Header;
  std::unique_ptr<llvm::ProfileSummary> Summaries[2];
  std::unique_ptr<NameTable> Table;
};

} // namespace xpgo

#endif
