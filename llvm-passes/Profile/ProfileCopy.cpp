//===- ProfileCopy.cpp - Read a profile that programs are writing to ------===//
//
// The file is sound at every instant, but reading it takes many. A reader that
// a growing file overtakes sees a new shard's start as it was before, and its
// end as it is after. The file's lock would prevent that, but a compiler that
// is stopped while it holds the lock would stop the program too.
//
//===----------------------------------------------------------------------===//

#include "Profile/ProfileCopy.h"
#include "Profile/FormatCheck.h"
#include "Profile/RawCheck.h"

using namespace llvm;

namespace xpgo {

static bool looksTorn(StringRef Bytes) {
  if (formatOf(Bytes) != ProfileFormat::Raw)
    return false;
  while (!Bytes.empty()) {
    std::optional<uint64_t> Size = expectedToOptional(checkRawProfile(Bytes));
    if (!Size)
      return true;
    Bytes = Bytes.substr(*Size);
    Bytes = Bytes.substr(alignDown(Bytes.find_first_not_of('\0'), 8));
  }
  return false;
}

Expected<std::unique_ptr<MemoryBuffer>> readCopy(StringRef Path) {
  constexpr unsigned MaxReads = 8;
  std::unique_ptr<MemoryBuffer> Earlier;
  for (unsigned Reads = 1;; ++Reads) {
    auto Copy = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
    if (!Copy || Reads == MaxReads || !looksTorn((*Copy)->getBuffer()) ||
        (Earlier && Earlier->getBuffer() == (*Copy)->getBuffer()))
      return errorOrToExpected(std::move(Copy));
    Earlier = std::move(*Copy);
  }
}

} // namespace xpgo
