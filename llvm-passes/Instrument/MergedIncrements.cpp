//===- MergedIncrements.cpp - Make one add of neighbouring increments -----===//
//
// Unrolling and vectorising leave runs of increments of one counter. A run
// becomes one add, if only arithmetic and ordinary loads and stores stand
// between. So a stop inside such a loop leaves it off by one pass through its
// compiled body, which may be several trips of the source's.
//
//===----------------------------------------------------------------------===//

#include "Instrument/MergedIncrements.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/MapVector.h"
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

static bool endsRuns(const Instruction &I) {
  if (isa<LoadInst, StoreInst>(I))
    return I.isVolatile() || I.isAtomic();
  return !isSafeToSpeculativelyExecute(&I);
}

void mergeIncrements(Function &F) {
  using Counter = std::pair<RecordKey, uint64_t>;
  MapVector<Counter, SmallVector<CallInst *>> Runs;
  for (BasicBlock &Block : F) {
    for (Instruction &I : Block) {
      if (isPlainIncrement(I)) {
        auto &Increment = cast<CallInst>(I);
        Runs[{recordOf(Increment), constantOperand(Increment, operand::Index)}]
            .push_back(&Increment);
      } else if (!Runs.empty() && endsRuns(I)) {
        for (ArrayRef<CallInst *> Run : make_second_range(Runs))
          merge(Run);
        Runs.clear();
      }
    }
  }
}

} // namespace xpgo
