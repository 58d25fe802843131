//===- TargetTable.h - Find the function that a value profile names -------===//

#ifndef XPGO_USE_TARGETTABLE_H
#define XPGO_USE_TARGETTABLE_H

#include "llvm/ADT/StringRef.h"
#include <unordered_map>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace xpgo {

class TargetTable {
public:
  TargetTable(llvm::Module &M, bool ForSamples);

  /// An exact name wins. Otherwise suffixes other than `.__uniq.N` are dropped.
  /// A sample profile may lack that one too, so there it is dropped last.
  /// Null if no function has that name, or several do.
  llvm::Function *find(uint64_t NameHash) const;

private:
  using Table = std::unordered_map<uint64_t, llvm::Function *>;
  static void add(Table &Names, llvm::StringRef Name, llvm::Function &F);

  Table Exact;
  Table Canonical;
  Table Bare;
};

} // namespace xpgo

#endif
