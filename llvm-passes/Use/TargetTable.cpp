//===- TargetTable.cpp - Find the function that a value profile names -----===//

#include "Use/TargetTable.h"
#include "Profile/FunctionNames.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;

namespace xpgo {

void TargetTable::add(Table &Names, StringRef Name, Function &F) {
  auto [Entry, IsNew] =
      Names.try_emplace(IndexedInstrProf::ComputeHash(Name), &F);
  if (!IsNew && Entry->second != &F)
    Entry->second = nullptr;
}

TargetTable::TargetTable(Module &M, bool ForSamples) {
  for (Function &F : M) {
    if (!F.hasName() || F.isIntrinsic())
      continue;
    // LTO changes names and linkage; the use pass left the first in metadata.
    std::string Names[] = {getIRPGOFuncName(F, /*InLTO=*/true),
                           getIRPGOFuncName(F), getPGOFuncName(F)};
    for (StringRef Name : Names) {
      add(Exact, Name, F);
      add(Canonical, canonicalName(Name), F);
    }
    if (ForSamples)
      add(Bare, bareName(F.getName()), F);
  }
}

Function *TargetTable::find(uint64_t NameHash) const {
  for (const Table *Names : {&Exact, &Canonical, &Bare})
    if (auto Entry = Names->find(NameHash); Entry != Names->end())
      return Entry->second;
  return nullptr;
}

} // namespace xpgo
