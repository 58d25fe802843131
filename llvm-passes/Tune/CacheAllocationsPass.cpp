//===- CacheAllocationsPass.cpp - A fast path for hot allocations ---------===//
//
// If a module allocates or frees in hot code, its calls go through
// Embedded/AllocationCache.cpp, and the hottest get that inline. Cold calls go
// through it too, so that it sees the second of two frees.
//
// Only calls that the language lets a compiler leave out are changed: those of
// C's functions, of new-expressions and of std::allocator.
//
//===----------------------------------------------------------------------===//

#include "Tune/CacheAllocationsPass.h"
#include "LLVMVersion.h"
#include "Tune/EmbeddedCode.h"
#include "Tune/HotCode.h"
#include "Tune/LibraryCalls.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace xpgo {

static bool isCached(const Instruction &I, const TargetLibraryInfo &Library) {
  constexpr LibFunc Cached[] = {LibFunc_malloc, LibFunc_calloc, LibFunc_realloc,
                                LibFunc_free,   LibFunc_Znwm,   LibFunc_Znam,
                                LibFunc_ZdlPv,  LibFunc_ZdaPv,  LibFunc_ZdlPvm,
                                LibFunc_ZdaPvm};
  const auto *Call = dyn_cast<CallBase>(&I);
  LibFunc Callee{};
  return Call && Library.getLibFunc(*Call, Callee) && Library.has(Callee) &&
         is_contained(Cached, Callee) && !Call->isMustTailCall() &&
         Call->getCalledFunction()->isDeclaration();
}

static void redirect(CallBase &Call) {
  Call.setCalledFunction(Call.getModule()->getOrInsertFunction(
      ("__xpgo_cached1_" + Call.getCalledFunction()->getName()).str(),
      Call.getFunctionType()));
  // They would promise that the block is untouched, or comes from nowhere.
  bool Throws = !Call.doesNotThrow();
  Call.setAttributes({});
  if (!Throws)
    Call.setDoesNotThrow();
}

/// Only there is a thread-local variable read in one instruction. Elsewhere a
/// function may keep its address, past a call that moves a fibre to another
/// thread.
static bool mayInlineIn(const Module &M) {
  return tripleOf(M).getArch() == Triple::x86_64 &&
         (M.getPICLevel() == PICLevel::NotPIC ||
          M.getPIELevel() != PIELevel::Default);
}

PreservedAnalyses CacheAllocationsPass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  if (!canEmbedIn(M) || !tripleOf(M).isGNUEnvironment())
    return PreservedAnalyses::all();
  HotCode Code(M, MAM);
  SmallVector<CallBase *> All;
  SmallVector<HotInstruction> Hot;
  for (Function &F : make_filter_range(M, mayBeTuned)) {
    const auto &Library = Code.FAM.getResult<TargetLibraryAnalysis>(F);
    size_t NumBefore = All.size();
    for (Instruction &I : instructions(F))
      if (isCached(I, Library))
        All.push_back(cast<CallBase>(&I));
    if (All.size() == NumBefore)
      continue;
    for (HotInstruction Site : Code.instructionsOf(F))
      if (isCached(*Site.I, Library)) {
        bypassStub(*cast<CallBase>(Site.I), Library);
        Hot.push_back(Site);
      }
  }
  if (Hot.empty())
    return PreservedAnalyses::all();

  for (CallBase *Call : All)
    redirect(*Call);
  embed(Embedded::AllocationCache, M);
  for (auto [Call, Runs] : Hot) {
    reportTuning(*Call, "CachedAllocation",
                 "gave an allocation or a free a fast path");
    InlineFunctionInfo Details;
    if (mayInlineIn(M) && Code.isVeryHot(Runs))
      InlineFunction(*cast<CallBase>(Call), Details);
  }
  return PreservedAnalyses::none();
}

} // namespace xpgo
