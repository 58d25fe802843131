//===- SparseFile.h - Read a file that may be mostly holes ----------------===//
//
// The file is never mapped: a mapping faults if the file shrinks, and on tmpfs
// it allocates every hole that it reads.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_SPARSEFILE_H
#define XPGO_PROFILE_SPARSEFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

class SparseFile {
public:
  explicit SparseFile(llvm::StringRef Path);
  explicit SparseFile(std::unique_ptr<llvm::MemoryBuffer> Bytes)
      : InMemory(std::move(Bytes)) {}
  SparseFile(const SparseFile &) = delete;
  ~SparseFile();

  /// Why opening or a read failed, if one did.
  std::error_code failure() const { return Failure; }
  /// It is measured anew each time, since a program may be adding to the file.
  uint64_t size() const;

  /// Gives fewer bytes at the end of the file. They last until the next read.
  llvm::StringRef read(uint64_t Offset, uint64_t Size);

  /// Gives \p Visit each run of bytes with its offset, in order. It leaves out
  /// holes and blocks of zeros.
  void forEachRun(uint64_t Begin, uint64_t End,
                  llvm::function_ref<void(uint64_t, llvm::StringRef)> Visit);

private:
  /// The first range from \p Offset on that is no hole.
  std::pair<uint64_t, uint64_t> nextExtent(uint64_t Offset) const;

  int Descriptor = -1;
  std::unique_ptr<llvm::MemoryBuffer> InMemory; ///< What a pipe held.
  llvm::SmallVector<char, 0> Buffer;
  std::error_code Failure;
};

} // namespace xpgo

#endif
