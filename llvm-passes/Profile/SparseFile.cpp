//===- SparseFile.cpp - Read a file that may be mostly holes --------------===//

#include "Profile/SparseFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace xpgo {

static constexpr uint64_t BlockSize = 4096;
static constexpr uint64_t ReadSize = 64 * BlockSize;

SparseFile::SparseFile(StringRef Path) {
  if (!sys::fs::is_regular_file(Path)) {
    if (auto Bytes = MemoryBuffer::getFileAsStream(Path))
      InMemory = std::move(*Bytes);
    else
      Failure = Bytes.getError();
    return;
  }
  Failure = sys::fs::openFileForRead(Path, Descriptor);
  // Reserved space that is read ahead turns from a hole into data.
  posix_fadvise(Descriptor, 0, 0, POSIX_FADV_RANDOM);
}

SparseFile::~SparseFile() {
  if (Descriptor >= 0)
    close(Descriptor);
}

uint64_t SparseFile::size() const {
  if (InMemory)
    return InMemory->getBufferSize();
  sys::fs::file_status Status;
  return sys::fs::status(Descriptor, Status) ? 0 : Status.getSize();
}

StringRef SparseFile::read(uint64_t Offset, uint64_t Size) {
  if (InMemory)
    return InMemory->getBuffer().substr(Offset, Size);
  Buffer.resize_for_overwrite(Size);
  uint64_t Done = 0;
  while (Done < Size && !Failure) {
    ssize_t Read = sys::RetryAfterSignal(-1, pread, Descriptor, &Buffer[Done],
                                         Size - Done, Offset + Done);
    if (Read < 0)
      Failure = errnoAsErrorCode();
    if (Read <= 0)
      break;
    Done += Read;
  }
  return {Buffer.data(), Done};
}

std::pair<uint64_t, uint64_t> SparseFile::nextExtent(uint64_t Offset) const {
  if (InMemory)
    return {Offset, UINT64_MAX};
  off_t Data = lseek(Descriptor, Offset, SEEK_DATA);
  // Any other error means that the file system cannot tell.
  if (Data < 0)
    return {errno == ENXIO ? UINT64_MAX : Offset, UINT64_MAX};
  off_t Hole = lseek(Descriptor, Data, SEEK_HOLE);
  return {Data, Hole > Data ? Hole : UINT64_MAX};
}

static bool isZero(StringRef Block) {
  static constexpr char Zeros[BlockSize] = {};
  return Block == StringRef(Zeros, Block.size());
}

void SparseFile::forEachRun(uint64_t Begin, uint64_t End,
                            function_ref<void(uint64_t, StringRef)> Visit) {
  for (uint64_t Hole = Begin; Begin < End;) {
    if (Begin >= Hole) {
      std::tie(Begin, Hole) = nextExtent(Begin);
      continue;
    }
    StringRef Bytes =
        read(Begin, std::min({ReadSize, Hole - Begin, End - Begin}));
    if (Bytes.empty())
      return;
    for (uint64_t Start = 0; Start < Bytes.size();) {
      uint64_t Stop = Start;
      while (Stop < Bytes.size() && !isZero(Bytes.substr(Stop, BlockSize)))
        Stop += BlockSize;
      if (Stop > Start)
        Visit(Begin + Start, Bytes.slice(Start, Stop));
      Start = Stop + BlockSize;
    }
    Begin += Bytes.size();
  }
}

} // namespace xpgo
