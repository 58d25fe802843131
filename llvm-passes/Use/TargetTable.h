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
  explicit TargetTable(llvm::Module &M);

  /// An exact name wins. Otherwise suffixes other than `.__uniq.N` are dropped.
  /// Null if no function has that name, or several do.
  llvm::Function *find(uint64_t NameHash) const;

private:
  using Table = std::unordered_map<uint64_t, llvm::Function *>;
  static void add(Table &Names, llvm::StringRef Name, llvm::Function &F);

  Table Exact;
  Table Canonical;
};

} // namespace xpgo

#endif
