//===- GcdaFile.cpp - Add one object's gcov counts to its file ------------===//
//
// A .gcda file is a list of 32-bit words in the target's byte order: a header,
// then records of a tag, a length and that many words. Every run of one build
// writes the same records, so the new file is made on top of the old one's
// words. Where they first differ in more than a count, the build has changed.
//
//===----------------------------------------------------------------------===//

#include "GcdaFile.h"
#include "../Platform/Environment.h"
#include <errno.h>

namespace xpgo::runtime {

constexpr uint32_t Magic = 0x67636461; // "gcda"
constexpr uint32_t FunctionTag = 0x01000000;
constexpr uint32_t CountersTag = 0x01a10000;
constexpr uint32_t SummaryTag = 0xa1000000;
constexpr uint32_t ProgramSummaryTag = 0xa3000000;
constexpr uint32_t VersionOfGCC9 = 0x4139302a; // "A90*"

/// Drops GCOV_PREFIX_STRIP folders from the path, and puts GCOV_PREFIX first.
char *GcdaFile::relocate(const char *BuiltAs, PathText &Path) {
  const char *Prefix = environment("GCOV_PREFIX");
  const char *Strip = environment("GCOV_PREFIX_STRIP");
  uint64_t NumLevels = Strip ? readNumber(Strip) : 0;
  if (*BuiltAs == '/' && (Prefix || NumLevels))
    ++BuiltAs;
  for (; NumLevels && skipPast(BuiltAs, "/"); --NumLevels)
    BuiltAs = skipPast(BuiltAs, "/");
  if (Prefix)
    Path.append(Prefix).append("/");
  // Opening no name fails, and the warning then shows none.
  if (Path.append(BuiltAs).isTooLong())
    Path.clear();
  return Path.text();
}

GcdaFile::GcdaFile(const char *BuiltAs, uint32_t Version, uint32_t Checksum)
    : Output(relocate(BuiltAs, Path), File::Update),
      HasProgramSummary(Version < VersionOfGCC9) {
  // A file system without locks is still worth writing to.
  if (!Output.isOpen() || (!Output.waitForLock(0) && errno == ETIMEDOUT)) {
    Error = errno;
    return;
  }
  size_t Count = Output.status().Size / sizeof(*Words);
  if (Count && nextWords(Count) &&
      !Output.read(0, Words, Count * sizeof(*Words)))
    Error = errno;
  NumOld = Count;
  NumNew = 0;
  put(Magic);
  put(Version);
  put(Checksum);
}

GcdaFile::~GcdaFile() {
  // Closing would not do, if another thread has forked.
  if (Output.isOpen())
    Output.unlock(0);
  release(Words, Capacity * sizeof(*Words));
}

uint32_t *GcdaFile::nextWords(size_t Count) {
  if (!Error && NumNew + Count > Capacity) {
    size_t Larger = 2 * (NumNew + Count) + pageSize();
    char *Room = allocate(Larger * sizeof(*Words));
    if (!Room) {
      Error = ENOMEM;
      return nullptr;
    }
    copyBytes(Room, Words, Capacity * sizeof(*Words));
    release(Words, Capacity * sizeof(*Words));
    Words = reinterpret_cast<uint32_t *>(Room);
    Capacity = Larger;
  }
  if (Error)
    return nullptr;
  NumNew += Count;
  return Words + NumNew - Count;
}

void GcdaFile::put(uint32_t Word) {
  uint32_t *Place = nextWords(1);
  if (!Place)
    return;
  if (*Place != Word && NumOld > NumNew) {
    fillBytes(Place + 1, 0, (NumOld - NumNew) * sizeof(*Words));
    NumOld = 0;
  }
  *Place = Word;
}

void GcdaFile::addFunction(uint32_t Number, uint32_t LineChecksum,
                           uint32_t GraphChecksum) {
  put(FunctionTag);
  put(3);
  put(Number);
  put(LineChecksum);
  put(GraphChecksum);
}

/// Other threads may be counting.
static uint64_t take(uint64_t &Counter) {
#if __GCC_ATOMIC_LLONG_LOCK_FREE == 2
  // i686 aligns the plain type less, and would call a library.
  typedef uint64_t Aligned [[gnu::aligned(8)]]; // NOLINT(modernize-use-using)
  return __atomic_exchange_n(static_cast<Aligned *>(&Counter), 0,
                             __ATOMIC_RELAXED);
#else
  uint64_t Count = Counter;
  Counter = 0;
  return Count;
#endif
}

void GcdaFile::takeCounters(Span<uint64_t> Counters) {
  put(CountersTag);
  put(2 * Counters.size());
  uint32_t *Halves = nextWords(2 * Counters.size());
  if (!Halves)
    return;
  for (uint64_t &Counter : Counters) {
    uint64_t Sum = (uint64_t{Halves[1]} << 32 | Halves[0]) + take(Counter);
    *Halves++ = Sum;
    *Halves++ = Sum >> 32;
  }
}

void GcdaFile::addRuns(uint32_t NumRuns) {
  put(HasProgramSummary ? ProgramSummaryTag : SummaryTag);
  put(HasProgramSummary ? 3 : 2);
  if (HasProgramSummary) {
    put(0); // A checksum, and
    put(0); // the number of counters, which no reader needs.
  }
  if (uint32_t *Runs = nextWords(1))
    *Runs += NumRuns;
  if (!HasProgramSummary)
    put(0); // The largest count, which only GCC's optimiser reads.
}

void GcdaFile::write(Warnings &Told) {
  // An empty record ends the file.
  put(0);
  put(0);
  size_t Size = NumNew * sizeof(*Words);
  if (!Error && !(Output.write(0, Words, Size) && Output.resize(Size)))
    Error = errno;
  if (Error)
    Told.say(Warnings::CannotWrite, "cannot write '", Path.text(),
             "': ", describeError(Error),
             "; set GCOV_PREFIX to a folder that can be written to");
}

} // namespace xpgo::runtime
