//===- Specialization.cpp - Copy functions as the training build did ------===//

#include "Specialization.h"
#include "Profile/FunctionNames.h"
#include "Profile/ProfileFiles.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

/// The symbol of the function that \p Name is a copy of, if it is one.
static std::optional<StringRef> originalOf(StringRef Name) {
  auto [Original, Number] = Name.split(".specialized.");
  if (Number.empty())
    return std::nullopt;
  return splitPath(Original).second;
}

void markSpecializedFunctions(Module &M) {
  SmallVector<std::string> Names;
  for (const Function &F : M)
    if (std::optional<StringRef> Original = originalOf(F.getName()))
      Names.push_back((SpecializationMark + *Original).str());
  for (StringRef Name : Names) {
    if (M.getFunction(Name))
      continue;
    IRBuilder<> Builder(M.getContext());
    Function *Mark = Function::createWithDefaultAttr(
        FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false),
        GlobalValue::WeakODRLinkage, M.getDataLayout().getProgramAddressSpace(),
        Name, &M);
    Mark->setVisibility(GlobalValue::HiddenVisibility);
    Mark->setComdat(M.getOrInsertComdat(Name));
    Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Mark));
    Builder.CreateRetVoid();
    appendToUsed(M, Mark);
  }
}

bool wasSpecializedInTraining(const Module &M, const Options &Config) {
  // UsePass says what is wrong with it.
  auto Profile = expectedToOptional(
      openProfile(Config.Profile, IndexedProfile::Trust(Config.ProfileChecked),
                  [](const Twine &) {}));
  if (!Profile)
    return false;
  for (StringRef Name : Profile->names()) {
    std::optional<StringRef> Original =
        Name.consume_front(SpecializationMark) ? Name : originalOf(Name);
    if (const Function *F = Original ? M.getFunction(*Original) : nullptr;
        F && !F->isDeclaration())
      return true;
  }
  return false;
}

} // namespace xpgo
