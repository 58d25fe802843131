//===- SampleFile.h - Read a sample profile, and rename its functions -----===//

#ifndef XPGO_SAMPLES_SAMPLEFILE_H
#define XPGO_SAMPLES_SAMPLEFILE_H

#include "Samples/SampleNames.h"
#include "llvm/ProfileData/SampleProfReader.h"

namespace xpgo {

/// A file's bytes. Text is tidied.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readTidied(llvm::StringRef Path);

class SampleFile {
public:
  /// Of an indexed format, reads all the names but only the records that \p For
  /// asks for, unless it is null. \p Bytes must outlive the result. LLVM's
  /// reader also tells \p Context of a bad line.
  static llvm::Expected<SampleFile> read(llvm::MemoryBufferRef Bytes,
                                         llvm::LLVMContext &Context,
                                         const llvm::Module *For);

  /// Reads the records that were left out. What names() gave is then invalid.
  llvm::Error readAllRecords();

  /// In records, in call targets and of inlined functions. Some repeat.
  std::vector<llvm::sampleprof::FunctionId> names() const;
  const llvm::sampleprof::SampleProfileMap &records() const {
    return Reader->getProfiles();
  }
  bool hasOnlyHashes() const { return Reader->useMD5(); }

  llvm::Error writeRenamed(const SampleNames &Names,
                           llvm::StringRef Path) const;

private:
  std::unique_ptr<llvm::sampleprof::SampleProfileReader> Reader;
  /// To read the rest from. Nothing once all is read.
  std::optional<llvm::MemoryBufferRef> Source;
  llvm::LLVMContext *Context = nullptr;
};

} // namespace xpgo

#endif
