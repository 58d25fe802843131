//===- NewerProcessor.cpp - What a function may be compiled again for -----===//

#include "Tune/NewerProcessor.h"
#include "Forwarding.h"
#include "LLVMVersion.h"
#include "Tune/EmbeddedCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

// x86's fused multiply-add is left out, since it rounds once where the baseline
// rounds twice. The other two baselines already fuse.
static constexpr NewerProcessor Processors[] = {
    {Triple::x86_64, "x86_64_v3", "+avx2,+bmi,+bmi2,+lzcnt,+movbe,+popcnt",
     "+avx2,-avx2,-bmi,-bmi2,-lzcnt,-movbe,-popcnt,+soft-float"},
    {Triple::systemz, "z13",
     "+vector,+load-and-zero-rightmost-byte,+load-store-on-cond-2,"
     "+load-and-trap,+miscellaneous-extensions,+load-store-on-cond,"
     "+distinct-ops,+high-word,+population-count",
     "+vector,-vector,+soft-float"},
    {Triple::ppc64, "pwr8",
     "+power8-vector,+direct-move,+allow-unaligned-fp-access,+popcntd,+isel,"
     "+ldbrx,+cmpb,+fprnd,+fpcvt,+fcpsgn,+lfiwax,+isa-v206-instructions,"
     "+isa-v207-instructions",
     "+power8-vector,-power8-vector,-vsx,-altivec,-hard-float"}};

const NewerProcessor *NewerProcessor::of(const Module &M) {
  const auto *Found = find_if(Processors, [&](const NewerProcessor &Row) {
    return Row.Architecture == tripleOf(M).getArch();
  });
  return Found != std::end(Processors) && canEmbedIn(M) ? Found : nullptr;
}

/// The registers that pass a vector depend on the processor.
static bool passesVectors(const FunctionType &Signature) {
  return any_of(Signature.subtypes(), [](const Type *Passed) {
    return Passed->isVectorTy() ||
           any_of(Passed->subtypes(), std::mem_fn(&Type::isVectorTy));
  });
}

static bool behavesAlikeInCopy(const Instruction &I) {
  // The result then depends on how the compiler arranges the arithmetic.
  if (isa<FPMathOperator>(I) && I.getFastMathFlags().any())
    return false;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return true;
  switch (Call->getIntrinsicID()) {
  case Intrinsic::minnum: // Either zero may be the smaller.
  case Intrinsic::maxnum:
    return false;
  case Intrinsic::not_intrinsic:
    return !Call->isInlineAsm() && !Call->cannotDuplicate() &&
           !passesVectors(*Call->getFunctionType());
  default:
    return true;
  }
}

static StringRef featuresOf(const Function &F) {
  return F.getFnAttribute("target-features").getValueAsString();
}

bool NewerProcessor::suits(const Function &F) const {
  auto IsDecisive = [&](StringRef Feature) {
    return is_contained(split(Decisive, ','), Feature);
  };
  return none_of(split(featuresOf(F), ','), IsDecisive) && canForward(F) &&
         F.getCallingConv() <= CallingConv::Fast &&
         !F.hasFnAttribute(Attribute::NoImplicitFloat) &&
         !F.hasFnAttribute(Attribute::StrictFP) &&
         !F.hasAvailableExternallyLinkage() &&
         !passesVectors(*F.getFunctionType()) &&
         all_of(instructions(F), behavesAlikeInCopy);
}

void NewerProcessor::enableIn(Function &F) const {
  StringRef Old = featuresOf(F);
  F.addFnAttr("target-features",
              (Old + (Old.empty() ? "" : ",") + Features).str());
}

Constant *NewerProcessor::presenceIn(Module &M) const {
  std::string Flag = ("__xpgo_has_" + Name).str();
  if (!M.getNamedGlobal(Flag)) {
    std::string Detector = ("__xpgo_detect_" + Name).str();
    M.getOrInsertFunction(Detector, Type::getVoidTy(M.getContext()));
    embed(Embedded::Processor, M);
    // The first priority that is open to programs, so that theirs gain too.
    constexpr int Priority = 101;
    appendToGlobalCtors(M, M.getFunction(Detector), Priority);
  }
  return M.getNamedGlobal(Flag);
}

} // namespace xpgo
