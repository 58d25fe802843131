//===- GcdaFile.h - Add one object's gcov counts to its file --------------===//

#ifndef XPGO_RUNTIME_API_GCDAFILE_H
#define XPGO_RUNTIME_API_GCDAFILE_H

#include "../Platform/File.h"
#include "../Platform/Memory.h"
#include "../Platform/Warnings.h"

namespace xpgo::runtime {

/// It holds the file's lock while it exists, and needs a SignalGuard.
class GcdaFile : public InOwnPages {
public:
  GcdaFile(const char *BuiltAs, uint32_t Version, uint32_t Checksum);
  ~GcdaFile();

  void addFunction(uint32_t Number, uint32_t LineChecksum,
                   uint32_t GraphChecksum);
  /// Leaves the counters at zero, so that no later write repeats them.
  void takeCounters(Span<uint64_t> Counters);
  void addRuns(uint32_t NumRuns);
  void write(Warnings &Told);

private:
  static char *relocate(const char *BuiltAs, PathText &Path);
  /// Null after an error. The words are the old file's, or zero.
  uint32_t *nextWords(size_t Count);
  /// Forgets the rest of the old file unless it has the same word here.
  void put(uint32_t Word);

  PathText Path;
  File Output;
  /// As in the formats before GCC 9, one of which is Clang 19's default.
  bool HasProgramSummary;
  int Error = 0;
  uint32_t *Words = nullptr;
  size_t Capacity = 0;
  size_t NumOld = 0;
  size_t NumNew = 0;
};

} // namespace xpgo::runtime

#endif
