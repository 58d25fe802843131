//===- FunctionTable.h - Each function's records, added up ----------------===//

#ifndef XPGO_PROFILE_FUNCTIONTABLE_H
#define XPGO_PROFILE_FUNCTIONTABLE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Allocator.h"
#include <deque>

namespace xpgo {

struct FunctionSum {
  llvm::StringRef Name;
  uint64_t NameHash = 0;
  /// Some of its counts were left out, so zeros do not mean that it never ran.
  bool IsDamaged = false;
  std::vector<llvm::NamedInstrProfRecord> Records;
};

class FunctionTable {
public:
  /// Null if no such name has been added.
  FunctionSum *find(uint64_t NameHash);
  /// The result keeps its address.
  FunctionSum &insert(llvm::StringRef Name);

  void add(FunctionSum &Function, llvm::NamedInstrProfRecord Record);
  void addKind(llvm::InstrProfKind Other);
  void add(FunctionTable &&Other);

  std::deque<FunctionSum> &functions() { return Functions; }
  llvm::InstrProfKind kind() const { return Kind; }
  bool mixesKinds() const { return MixesKinds; }
  /// How many records differed in size from those that they were to join.
  uint64_t numClashes() const { return NumClashes; }

private:
  std::deque<FunctionSum> Functions;
  llvm::DenseMap<uint64_t, FunctionSum *> ByNameHash;
  llvm::BumpPtrAllocator Names;
  llvm::InstrProfKind Kind = llvm::InstrProfKind::Unknown;
  bool MixesKinds = false;
  uint64_t NumClashes = 0;
};

} // namespace xpgo

#endif
