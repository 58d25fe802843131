//===- TrainingReader.h - Add profiles up, minus what is excluded ---------===//

#ifndef XPGO_UTILS_TRAININGREADER_H
#define XPGO_UTILS_TRAININGREADER_H

#include "BinaryFinder.h"
#include "Exclusions.h"
#include "Origins.h"
#include "Profile/ProfileSum.h"
#include "ProjectPaths.h"

namespace xpgo {

struct Training {
  std::unique_ptr<ProfileSum> Sum = std::make_unique<ProfileSum>();
  Origins From;
};

class TrainingReader {
public:
  /// \p Without must outlive the reader, and hold no bad pattern. \p Linked is
  /// as for BinaryFinder.
  TrainingReader(const Exclusions &Without, llvm::ArrayRef<std::string> Linked);

  /// \p Files are profiles of any format. Warnings are printed.
  llvm::Expected<Training> read(llvm::ArrayRef<std::string> Files);
  /// Lists the binaries that wrote \p Files as left out on purpose.
  void noteAsExcluded(llvm::ArrayRef<std::string> Files, Origins &From);
  /// After the last read. Lists the binaries that never ran, and checks that
  /// the exclusions could be made.
  llvm::Error finish(Origins &From);

private:
  /// The files of each name's definitions. An inline function may have many.
  using SourceMap =
      llvm::DenseMap<uint64_t, llvm::SmallVector<llvm::StringRef, 1>>;

  SourceMap sourcesOf(llvm::StringRef Binary);
  Origins::Binary &addBinary(llvm::StringRef Path, const SourceMap &Sources,
                             Origins &From);
  bool isExcludedBinary(const std::string &BuildID);
  bool isExcludedFile(llvm::StringRef File);
  void visitBinary(const std::string &BuildID, FunctionTable &Counts,
                   Origins &From);
  void addSavedOrigins(llvm::StringRef File, Origins &From);
  void excludeFunctions(Training &Read);

  const Exclusions &Without;
  Excluder Excluded;
  BinaryFinder Finder;
  ProjectPaths Paths;
  llvm::StringMap<bool> FileVerdicts;
  bool HasReadRaw = false;
  bool HasMissedBinary = false;
  /// The heaviest function that --exclude-file could not judge.
  std::pair<uint64_t, std::string> Unplaced;
};

} // namespace xpgo

#endif
