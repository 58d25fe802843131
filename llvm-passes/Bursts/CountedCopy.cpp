//===- CountedCopy.cpp - Give a function a second body, which counts ------===//
//
// This is Arnold and Ryder's scheme. The two bodies share only the checkpoints,
// each of which counts down and mostly goes on in the body with no counters:
//
//   check:   if (--Countdown < 0) goto counted;
//            ...; goto check;
//   counted: Weight = takeSample(&Countdown);
//            ...; Counter += Weight; ...; goto check;
//
// Where the entry is the only checkpoint, the copy is a function of its own. It
// then costs the original no registers, and lies with the cold code.
//
//===----------------------------------------------------------------------===//

#include "Bursts/CountedCopy.h"
#include "Bursts/Dispatch.h"
#include "Forwarding.h"
#include "Instrument/PendingCounts.h"
#include "Instrument/ShardFinder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace xpgo {

static bool definesSymbol(const InlineAsm &Assembly) {
  StringRef Text = Assembly.getAsmString();
  // Tracing probes, for one, take care to be repeatable.
  return !Text.contains(".ifndef") && !Text.contains(".purgem") &&
         Regex(R"((^|;)[ \t]*([[:alpha:]_.][[:alnum:]_.]*:|\.macro))",
               Regex::Newline)
             .match(Text);
}

bool canCopy(const Function &F) {
  return none_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const auto *Assembly =
        Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
    return I.getType()->isTokenTy() || (Call && Call->cannotDuplicate()) ||
           (Assembly && definesSymbol(*Assembly));
  });
}

/// It stands for a countdown until lowering gives that a place.
static GlobalVariable *newCountdown(Module &M) {
  return new GlobalVariable(M, Type::getInt8Ty(M.getContext()),
                            /*isConstant=*/false, GlobalValue::ExternalLinkage,
                            /*Initializer=*/nullptr, "__xpgo_countdown");
}

static Value *takeSample(IRBuilderBase &Builder, GlobalVariable *Countdown) {
  return insertPending(Builder, Pending::TakeSample,
                       {Countdown, Builder.getInt32(0)});
}

static MDNode *rarely(LLVMContext &Context) {
  return MDBuilder(Context).createBranchWeights(1, 1 << 24);
}

static void eraseCounts(BasicBlock &Block) {
  for (Instruction &I : make_early_inc_range(Block))
    if (isPendingCount(I))
      I.eraseFromParent();
}

static void copyAsFunction(Function &F) {
  ValueToValueMapTy Values;
  Function *Copy = CloneFunction(&F, Values);
  Copy->setName(F.getName() + ".counted");
  for (auto Kind : {Attribute::Hot, Attribute::InlineHint,
                    Attribute::AlwaysInline, Attribute::Memory})
    Copy->removeFnAttr(Kind);
  for (auto Kind :
       {Attribute::Cold, Attribute::OptimizeForSize, Attribute::NoInline})
    Copy->addFnAttr(Kind);
  if (Copy->hasProfileData())
    Copy->setEntryCount(1);

  GlobalVariable *Countdown = newCountdown(*F.getParent());
  IRBuilder<> Builder(F.getContext());
  BasicBlock *Body = startAnew(*Copy, Builder);
  Value *Weight = takeSample(Builder, Countdown);
  Builder.CreateBr(Body);
  for (Instruction &I : instructions(Copy))
    if (isPendingCount(I))
      weightOf(I) = Weight;

  for_each(F, eraseCounts);
  forwardIf(F, *Copy, rarely(F.getContext()), [&](IRBuilderBase &At) {
    return insertPending(At, Pending::CountDown, Countdown);
  });
}

namespace {

class InPlaceCopier {
public:
  explicit InPlaceCopier(Function &F) : F(F), Builder(F.getContext()) {}

  void copy(ArrayRef<BasicBlock *> Checkpoints) {
    shareBlocks(Checkpoints);
    cloneTheRest();
    for (BasicBlock *Block : Originals)
      joinSharedSuccessors(*Block);
    for (BasicBlock *Block : Originals)
      if (auto *Jump = dyn_cast<IndirectBrInst>(Block->getTerminator()))
        turnIntoSwitch(*copyOf(Jump),
                       [&](BasicBlock *Target) { return copyOf(Target); });
    Weights.Initialize(Builder.getInt64Ty(), "");
    for (BasicBlock *Check : Checks)
      insertCountdown(*Check);
    for (BasicBlock *Block : Originals) {
      for (Instruction &I : *Block)
        if (!I.getType()->isVoidTy())
          mergeDefinitions(I);
      weighCounts(*copyOf(Block));
    }
    for (BasicBlock *Block : Originals)
      eraseCounts(*Block);
  }

private:
  template <typename Kind> Kind *copyOf(Kind *Original) {
    Value *Copy = Copies.lookup(Original);
    return Copy ? cast<Kind>(Copy) : Original;
  }

  void shareBlocks(ArrayRef<BasicBlock *> Checkpoints) {
    Builder.CreateBr(startAnew(F, Builder));
    Checks.push_back(&F.front());
    for (BasicBlock *Block : Checkpoints) {
      Block->splitBasicBlock(Block->getFirstNonPHIIt());
      Checks.push_back(Block);
    }
    Shared.insert(Checks.begin(), Checks.end());
    // A second jump to only checkpoints would give each of them phis.
    auto IsShared = [&](BasicBlock *Block) { return Shared.contains(Block); };
    for (BasicBlock &Block : F)
      if (auto *Jump = dyn_cast<IndirectBrInst>(Block.getTerminator());
          Jump && all_of(successors(Jump), IsShared))
        Shared.insert(&*Block.getFirstNonPHIIt() == Jump
                          ? &Block
                          : Block.splitBasicBlock(Jump));
  }

  void cloneTheRest() {
    for (BasicBlock &Block : F)
      if (!Shared.contains(&Block))
        Originals.push_back(&Block);
    SmallVector<BasicBlock *> Clones;
    for (BasicBlock *Block : Originals) {
      if (BlockAddress *Address = BlockAddress::lookup(Block))
        Copies[Address] = Address;
      Clones.push_back(CloneBasicBlock(Block, Copies, "", &F));
      Copies[Block] = Clones.back();
    }
    remapInstructionsInBlocks(Clones, Copies);
  }

  void joinSharedSuccessors(BasicBlock &Block) {
    for (BasicBlock *Next : successors(&Block))
      if (Shared.contains(Next))
        for (PHINode &Phi : Next->phis())
          Phi.addIncoming(copyOf(Phi.getIncomingValueForBlock(&Block)),
                          copyOf(&Block));
  }

  void insertCountdown(BasicBlock &Check) {
    GlobalVariable *Countdown = newCountdown(*F.getParent());
    BasicBlock *Body = Check.getSingleSuccessor();
    BasicBlock *Start =
        BasicBlock::Create(F.getContext(), "", &F, copyOf(Body));
    Instruction *Jump = Check.getTerminator();
    Builder.SetInsertPoint(Jump);
    Builder.CreateCondBr(insertPending(Builder, Pending::CountDown, Countdown),
                         Start, Body, rarely(F.getContext()));
    Jump->eraseFromParent();

    Builder.SetInsertPoint(Start);
    Weights.AddAvailableValue(Start, takeSample(Builder, Countdown));
    Builder.CreateBr(copyOf(Body));
  }

  /// After a checkpoint, a value may come from either body.
  void mergeDefinitions(Instruction &Original) {
    Instruction *Copy = copyOf(&Original);
    // It is one of the phis that this has added.
    if (Copy == &Original)
      return;
    SSAUpdater Either;
    Either.Initialize(Original.getType(), Original.getName());
    for (Instruction *Each : {&Original, Copy})
      Either.AddAvailableValue(Each->getParent(), Each);
    SmallVector<Use *> Elsewhere;
    for (Instruction *Each : {&Original, Copy})
      for (Use &Read : Each->uses())
        if (auto *Reader = cast<Instruction>(Read.getUser());
            isa<PHINode>(Reader) || Reader->getParent() != Each->getParent())
          Elsewhere.push_back(&Read);
    for (Use *Read : Elsewhere)
      Either.RewriteUse(*Read);
    for (Instruction *Each : {&Original, Copy})
      Either.UpdateDebugValues(Each);
  }

  void weighCounts(BasicBlock &Counted) {
    for (Instruction &I : Counted)
      if (isPendingCount(I))
        weightOf(I) = Weights.GetValueInMiddleOfBlock(&Counted);
  }

  Function &F;
  IRBuilder<> Builder;
  SmallVector<BasicBlock *> Checks;
  SmallPtrSet<BasicBlock *, 16> Shared;
  SmallVector<BasicBlock *> Originals;
  ValueToValueMapTy Copies;
  SSAUpdater Weights;
};

} // namespace

void makeCountedCopy(Function &F, ArrayRef<BasicBlock *> Checkpoints) {
  // A thread with no shard finds a sample due, and taking that gets it one.
  ShardFinder::spareAttaching(F);
  if (Checkpoints.empty() && canForward(F))
    copyAsFunction(F);
  else
    InPlaceCopier(F).copy(Checkpoints);
}

} // namespace xpgo
