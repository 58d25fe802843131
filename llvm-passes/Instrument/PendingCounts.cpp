//===- PendingCounts.cpp - Counting that is yet to become code ------------===//

#include "Instrument/PendingCounts.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

/// A link that does not run xpgo's passes fails, and shows one of these.
static constexpr StringLiteral Names[] = {
    "__link_with_xpgo_clang.add", "__link_with_xpgo_clang.count_size",
    "__link_with_xpgo_clang.count_call", "__link_with_xpgo_clang.count_down",
    "__link_with_xpgo_clang.take_sample"};

CallInst *insertPending(IRBuilderBase &Builder, Pending Kind,
                        ArrayRef<Value *> Operands) {
  SmallVector<Value *> Arguments(Operands);
  Type *Result = Builder.getVoidTy();
  if (Kind == Pending::CountDown)
    Result = Builder.getInt1Ty();
  else if (Kind == Pending::TakeSample)
    Result = Builder.getInt64Ty();
  else
    Arguments.push_back(Builder.getInt64(1));

  FunctionCallee Callee =
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          Names[static_cast<unsigned>(Kind)],
          FunctionType::get(
              Result, map_to_vector(Arguments, std::mem_fn(&Value::getType)),
              /*isVarArg=*/false));
  auto *Declared = cast<Function>(Callee.getCallee());
  Declared->setVisibility(GlobalValue::HiddenVisibility);
  Declared->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  CallInst *Call = Builder.CreateCall(Callee, Arguments);
  Call->setDoesNotThrow();
  Call->setNoSanitizeMetadata();
  describeEffects(*Call);
  hideFromInliner(*Call);
  return Call;
}

std::optional<Pending> pendingKindOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return std::nullopt;
  const auto *Found = find(Names, Callee->getName());
  if (Found == std::end(Names))
    return std::nullopt;
  return static_cast<Pending>(Found - Names);
}

bool isPendingCount(const Instruction &I) {
  std::optional<Pending> Kind = pendingKindOf(I);
  return Kind && *Kind < Pending::CountDown;
}

bool hasPendingCounts(const Module &M) {
  return any_of(Names, [&](StringRef Name) { return M.getFunction(Name); });
}

void erasePendingDeclarations(Module &M) {
  for (StringRef Name : Names)
    if (Function *Declared = M.getFunction(Name))
      Declared->eraseFromParent();
}

Use &weightOf(Instruction &Count) {
  return *std::prev(cast<CallInst>(Count).arg_end());
}

Location locationOf(const CallInst &Call, unsigned Operand,
                    format::Region Region) {
  const DataLayout &Layout = Call.getDataLayout();
  APInt Offset(Layout.getIndexSizeInBits(0), 0);
  Value *Block = Call.getArgOperand(Operand)->stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  return {Region, cast<GlobalVariable>(Block), Offset.getZExtValue()};
}

} // namespace xpgo
