//===- MergedIncrements.cpp - Make one add of neighbouring increments -----===//
//
// Unrolling leaves runs of increments of one counter. Where nothing between
// them can fault or be seen, nobody can tell them from a single add.
//
//===----------------------------------------------------------------------===//

#include "Instrument/MergedIncrements.h"
#include "Instrument/Markers.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace xpgo {

static void merge(ArrayRef<CallInst *> Run) {
  if (Run.size() < 2)
    return;
  CallInst *First = Run.front();
  insertWithStep(
      *First,
      ConstantInt::get(Type::getInt64Ty(First->getContext()), Run.size()),
      First);
  for (CallInst *Increment : Run)
    Increment->eraseFromParent();
}

void mergeIncrements(Function &F) {
  SmallVector<CallInst *> Run;
  for (BasicBlock &Block : F) {
    for (Instruction &I : Block) {
      bool Counts = isPlainIncrement(I);
      if (!Run.empty() && (Counts ? !I.isIdenticalTo(Run.front())
                                  : !isSafeToSpeculativelyExecute(&I))) {
        merge(Run);
        Run.clear();
      }
      if (Counts)
        Run.push_back(cast<CallInst>(&I));
    }
  }
}

} // namespace xpgo
