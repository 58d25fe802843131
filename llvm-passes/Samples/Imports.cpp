//===- Imports.cpp - Let ThinLTO find what a sample profile names ---------===//
//
// A caller asks for another file's function by the hash of its name in the
// profile. If the build has that name less a suffix, the caller asks for that
// too. A suffix that only the build has is known only to the callee's file, so
// there the function gets the profile's name as an alias.
//
//===----------------------------------------------------------------------===//

#include "Samples/Imports.h"
#include "Samples/Spelling.h"
#include "llvm/Analysis/IndirectCallVisitor.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;
using sampleprof::FunctionId;

namespace xpgo {

static constexpr StringLiteral NameAttribute = "xpgo-sampled-as";

static SmallVector<StringRef> otherSpellings(StringRef Name) {
  Spelling Parts(Name);
  if (!Parts.isLocal())
    return {};
  return {Parts.Unpromoted, Parts.Stem, Parts.stemInC()};
}

/// The hashes by which \p F asks ThinLTO for functions that were inlined into
/// it, or that it often calls indirectly.
static SmallVector<uint64_t> wantedBy(Function &F,
                                      const ProfileSummaryInfo &Summary) {
  auto Wanted = to_vector_of<uint64_t>(F.getImportGUIDs());
  for (const CallBase *Call : findIndirectCalls(F)) {
    uint64_t Total = 0;
    for (InstrProfValueData Target : getValueProfDataFromInst(
             *Call, IPVK_IndirectCallTarget, UINT8_MAX, Total))
      if (Summary.isHotCount(Target.Count))
        Wanted.push_back(Target.Value);
  }
  return Wanted;
}

void importOtherSpellings(Module &M, ArrayRef<FunctionId> Names,
                          const ProfileSummaryInfo &Summary) {
  DenseMap<uint64_t, StringRef> ByHash;
  for (FunctionId Name : Names)
    if (Name.isStringRef())
      ByHash[Name.getHashCode()] = Name.stringRef();
  for (Function &F : M) {
    auto Entries = F.getEntryCount();
    if (!Entries)
      continue;
    DenseSet<GlobalValue::GUID> Imports = F.getImportGUIDs();
    for (uint64_t Hash : wantedBy(F, Summary))
      for (StringRef Spelling : otherSpellings(ByHash.lookup(Hash)))
        Imports.insert(MD5Hash(Spelling));
    F.setEntryCount(*Entries, &Imports);
  }
}

void noteProfileNames(Module &M, const SampleNames &Names,
                      bool CallersSeeNames) {
  for (const auto &[Symbol, Name] : Names.FormerNames) {
    Function *F = M.getFunction(Symbol);
    if (F && F->hasLocalLinkage() &&
        !(CallersSeeNames && is_contained(otherSpellings(Name), Symbol)))
      F->addFnAttr(NameAttribute, Spelling(Name).Unpromoted);
  }
}

PreservedAnalyses AliasProfileNamesPass::run(Module &M,
                                             ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    StringRef Name = F.getFnAttribute(NameAttribute).getValueAsString();
    // Another file reaches a static function only through a pointer.
    if (Name.empty() || !F.hasAddressTaken() || M.getNamedValue(Name))
      continue;
    GlobalAlias::create(GlobalValue::InternalLinkage, Name, &F);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xpgo
