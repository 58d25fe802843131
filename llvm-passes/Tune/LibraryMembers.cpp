//===- LibraryMembers.cpp - Let hot calls of the C++ library be inlined ---===//
//
// A hot call of a member that the plugin has compiled apart goes to a copy of
// it, which the inliner and the later steps can see into. Other calls still go
// to the library. A copy calls only copies, since the library need not export
// its private members.
//
// The library was not trained, so its branches have no counts. The one guess
// made here is that a string seldom has to grow.
//
//===----------------------------------------------------------------------===//

#include "Tune/LibraryMembers.h"
#include "Tune/EmbeddedCode.h"
#include "Tune/HotCode.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/IPO/InferFunctionAttrs.h"
#include "llvm/Transforms/Scalar/LowerExpectIntrinsic.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral RecordName = "xpgo.library";
static constexpr StringLiteral CopySuffix = ".xpgo";

void recordLibraryBodies(Module &M, StringRef Bitcode) {
  if (!Bitcode.empty())
    M.getOrInsertNamedMetadata(RecordName)
        ->addOperand(MDNode::get(M.getContext(),
                                 MDString::get(M.getContext(), Bitcode)));
}

namespace {

/// Finds the calls that cannot return without allocating.
class Allocations {
public:
  bool alwaysMadeBy(const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee || Callee->isDeclaration())
      return Callee && Callee->hasFnAttribute(Attribute::AllocSize);
    if (auto [Entry, IsNew] = Known.try_emplace(Callee); !IsNew)
      return Entry->second;
    bool Allocates = !canReturnWithout(*Callee);
    return Known[Callee] = Allocates;
  }

  bool canReturnWithout(const Function &F) {
    for (auto Block = df_begin(&F); Block != df_end(&F);) {
      if (any_of(**Block, [&](auto &I) { return alwaysMadeBy(I); }))
        Block.skipChildren();
      else if (isa<ReturnInst>(Block->getTerminator()))
        return true;
      else
        ++Block;
    }
    return false;
  }

private:
  DenseMap<const Function *, bool> Known;
};

} // namespace

static void presumeNoGrowth(Module &Bodies) {
  Allocations Allocation;
  for (Function &F : Bodies)
    if (!F.isDeclaration() && Allocation.canReturnWithout(F))
      for (Instruction &I : instructions(F))
        if (Allocation.alwaysMadeBy(I)) {
          cast<CallBase>(I).addFnAttr(Attribute::Cold);
          cast<CallBase>(I).addFnAttr(Attribute::NoInline);
        }
}

static void turnIntoCopies(Module &Bodies, uint64_t EntryCount) {
  for (Function &F : Bodies) {
    if (F.isDeclaration() || F.hasLocalLinkage())
      continue;
    F.setName(F.getName() + CopySuffix);
    F.setLinkage(GlobalValue::LinkOnceODRLinkage);
    F.setComdat(nullptr);
    F.setEntryCount(EntryCount);
  }
}

PreservedAnalyses CopyLibraryMembersPass::run(Module &M,
                                              ModuleAnalysisManager &MAM) {
  NamedMDNode *Record = M.getNamedMetadata(RecordName);
  if (!Record)
    return PreservedAnalyses::all();
  StringRef Bitcode =
      cast<MDString>(Record->getOperand(0)->getOperand(0))->getString();
  Record->eraseFromParent();
  std::unique_ptr<Module> Bodies = readForLinking(Bitcode, M);

  HotCode Code(M, MAM);
  uint64_t MostRuns = 0;
  for (Function &F : M)
    for (auto [I, Runs] : Code.instructionsOf(F)) {
      auto *Call = dyn_cast<CallBase>(I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      const Function *Body = Callee && Callee->isDeclaration()
                                 ? Bodies->getFunction(Callee->getName())
                                 : nullptr;
      if (!Body || Body->isDeclaration() || Body->hasLocalLinkage())
        continue;
      reportTuning(*Call, "CopiedMember",
                   "made " + Callee->getName() + " open to inlining");
      Call->setCalledOperand(
          M.getOrInsertFunction((Callee->getName() + CopySuffix).str(),
                                Callee->getFunctionType())
              .getCallee());
      if (!Code.isVeryHot(Runs))
        Call->setIsNoInline();
      MostRuns = std::max(MostRuns, Runs);
    }
  if (!MostRuns)
    return PreservedAnalyses::all();

  presumeNoGrowth(*Bodies);
  turnIntoCopies(*Bodies, MostRuns);
  linkWhatIsUsed(std::move(Bodies), M);
  // Another file's copies may have been compiled without exceptions, or for
  // another processor.
  for (Function &F : M)
    if (F.getName().ends_with(CopySuffix))
      F.setLinkage(GlobalValue::InternalLinkage);
  // The pipeline is past these two.
  MAM.invalidate(M, PreservedAnalyses::none());
  ModulePassManager Missed;
  Missed.addPass(InferFunctionAttrsPass());
  Missed.addPass(createModuleToFunctionPassAdaptor(LowerExpectIntrinsicPass()));
  Missed.run(M, MAM);
  return PreservedAnalyses::none();
}

} // namespace xpgo
