//===- FirstByte.cpp - Settle a string comparison by its first byte -------===//
//
// A search through names mostly finds them unequal, and mostly at once:
//
//   Order = A[0] != B[0] ? A[0] - B[0] : strcmp(A, B);
//
// Where the profile says that the strings are usually equal, as after a match
// of hashes, the test would only add work.
//
//===----------------------------------------------------------------------===//

#include "Tune/FirstByte.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace PatternMatch;

namespace xpgo {

static bool isUsuallyEqual(const CallBase &Call) {
  for (const User *Test : Call.users()) {
    CmpPredicate Relation;
    if (!match(Test, m_ICmp(Relation, m_Value(), m_Zero())) ||
        !ICmpInst::isEquality(Relation))
      continue;
    uint64_t IfTrue = 0, IfFalse = 0;
    for (const User *Choice : Test->users())
      if (isa<BranchInst, SelectInst>(Choice) &&
          extractBranchWeights(*cast<Instruction>(Choice), IfTrue, IfFalse))
        return Relation == ICmpInst::ICMP_EQ ? IfTrue > IfFalse
                                             : IfFalse > IfTrue;
  }
  return false;
}

/// Makes \p Call's value \p Shortcut, without the call, if \p IsSettled.
static void skipIf(Value *IsSettled, Value *Shortcut, CallBase &Call) {
  BasicBlock *Head = Call.getParent();
  Instruction *Otherwise =
      SplitBlockAndInsertIfElse(IsSettled, &Call, /*Unreachable=*/false);
  PHINode *Joined = PHINode::Create(Call.getType(), 2, "", Call.getIterator());
  Call.moveBefore(*Otherwise->getParent(), Otherwise->getIterator());
  Call.replaceAllUsesWith(Joined);
  Joined->addIncoming(Shortcut, Head);
  Joined->addIncoming(&Call, Call.getParent());
}

bool compareFirstBytes(CallBase &Call, const TargetLibraryInfo &Library) {
  LibFunc Callee{};
  if (!isa<CallInst>(Call) || Call.isMustTailCall() ||
      !Library.getLibFunc(Call, Callee) || !Library.has(Callee) ||
      !is_contained(
          {LibFunc_strcmp, LibFunc_strncmp, LibFunc_memcmp, LibFunc_bcmp},
          Callee) ||
      isUsuallyEqual(Call))
    return false;
  Value *Size = Callee == LibFunc_strcmp ? nullptr : Call.getArgOperand(2);
  // The code generator expands those itself.
  if (Callee != LibFunc_strncmp && isa_and_nonnull<Constant>(Size))
    return false;

  IRBuilder<> Builder(&Call);
  if (Size && !isKnownNonZero(Size, SimplifyQuery(Call.getDataLayout()))) {
    skipIf(Builder.CreateIsNull(Size), Constant::getNullValue(Call.getType()),
           Call);
    setBranchWeights(*Call.getParent()->getSinglePredecessor()->getTerminator(),
                     {1, 100}, /*IsExpected=*/false);
    Builder.SetInsertPoint(&Call);
  }
  auto FirstByteOf = [&](unsigned Operand) {
    Value *Text = Call.getArgOperand(Operand);
    StringRef Known;
    return Builder.CreateZExt(
        getConstantStringInfo(Text, Known) && !Known.empty()
            ? static_cast<Value *>(Builder.getInt8(Known.front()))
            : Builder.CreateLoad(Builder.getInt8Ty(), Text),
        Call.getType());
  };
  Value *Left = FirstByteOf(0);
  Value *Difference = Builder.CreateSub(Left, FirstByteOf(1));
  skipIf(Builder.CreateIsNotNull(Difference), Difference, Call);
  return true;
}

} // namespace xpgo
