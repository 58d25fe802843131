//===- RuntimeInterface.cpp - What instrumented code uses of the runtime --===//

#include "Instrument/RuntimeInterface.h"
#include "Diagnostics.h"
#include "Instrument/Emission.h"
#include "LLVMVersion.h"
#include "StockSwitches.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

bool isBareMetal(const Module &M) {
  Triple Target = tripleOf(M);
  return !Target.str().empty() && Target.isOSUnknown() &&
         Target.isOSBinFormatELF();
}

bool checkTargetHasRuntime(const Module &M) {
  Triple Target = tripleOf(M);
  if (Target.isOSLinux() || Target.str().empty() || isBareMetal(M))
    return true;
  reportError(
      M,
      "cannot instrument for '" + Target.str() +
          "': the runtime needs Linux or bare metal; train a Linux build, and "
          "give its profile to -fprofile-use for this target");
  return false;
}

static void defineSetting(Module &M, StringRef Name, Constant *Value) {
  if (M.getNamedValue(Name))
    return;
  auto *Variable = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                      GlobalValue::WeakAnyLinkage, Value, Name);
  Variable->setVisibility(GlobalValue::HiddenVisibility);
  Variable->setComdat(M.getOrInsertComdat(Name));
  Variable->setNoSanitizeMetadata();
  appendToCompilerUsed(M, Variable);
}

void defineProfileKind(Module &M, PlacementStyle Style) {
  uint64_t Version =
      INSTR_PROF_RAW_VERSION | VARIANT_MASK_IR_PROF |
      (Style.ContextSensitive ? VARIANT_MASK_CSIR_PROF : 0) |
      (Style.CountEntry ? VARIANT_MASK_INSTR_ENTRY : 0) |
      (Style.CountLoopEntries ? LoopEntriesFlag : 0) |
      (StockSwitches::of(M).EntryOnly ? VARIANT_MASK_FUNCTION_ENTRY_ONLY : 0);
  defineSetting(M, INSTR_PROF_QUOTE(INSTR_PROF_RAW_VERSION_VAR),
                ConstantInt::get(Type::getInt64Ty(M.getContext()), Version));
}

void defineProfileName(Module &M, StringRef Pattern) {
  if (!Pattern.empty())
    defineSetting(M, INSTR_PROF_QUOTE(INSTR_PROF_PROFILE_NAME_VAR),
                  ConstantDataArray::getString(M.getContext(), Pattern));
}

static bool isControlled(const Module &M) {
  return any_of(M, [](const Function &F) {
    StringRef Name = F.getName();
    return F.isDeclaration() && Name.consume_front("__llvm_profile_") &&
           !Name.starts_with("instrument_");
  });
}

void defineWhetherControlled(Module &M) {
  if (isControlled(M))
    defineSetting(M, "__xpgo_is_controlled",
                  ConstantInt::get(Type::getInt8Ty(M.getContext()), 1));
}

RuntimeInterface::RuntimeInterface(Module &M) : M(M), ABI(TargetABI::of(M)) {}

static Type *lower(CType C, LLVMContext &Context) {
  if (C == CType::Void)
    return Type::getVoidTy(Context);
  if (C == CType::Pointer)
    return PointerType::getUnqual(Context);
  return Type::getIntNTy(Context, bitsOf(C));
}

FunctionType *RuntimeInterface::typeOf(const Prototype &Callee) const {
  SmallVector<Type *> Parameters;
  for (CType Parameter : Callee.Parameters)
    Parameters.push_back(lower(Parameter, M.getContext()));
  return FunctionType::get(lower(Callee.Result, M.getContext()), Parameters,
                           /*isVarArg=*/false);
}

AttributeList RuntimeInterface::attributesOf(const Prototype &Callee) const {
  LLVMContext &Context = M.getContext();
  AttributeList List =
      AttributeList().addFnAttribute(Context, Attribute::NoUnwind);
  if (Attribute::AttrKind Kind = ABI.resultExtension(Callee.Result))
    List = List.addRetAttribute(Context, Kind);
  for (auto [Index, Parameter] : enumerate(Callee.Parameters))
    if (Attribute::AttrKind Kind = ABI.argumentExtension(Parameter))
      List = List.addParamAttribute(Context, Index, Kind);
  return List;
}

CallInst *RuntimeInterface::call(IRBuilderBase &Builder,
                                 const Prototype &Callee,
                                 ArrayRef<Value *> Arguments) const {
  AttributeList Attributes = attributesOf(Callee);
  // DataFlowSanitizer would otherwise rename it.
  AttributeList Declared = Attributes.addFnAttribute(
      M.getContext(), Attribute::DisableSanitizerInstrumentation);
  CallInst *Call = Builder.CreateCall(
      M.getOrInsertFunction(Callee.Name, typeOf(Callee), Declared), Arguments);
  Call->setAttributes(Attributes);
  return Call;
}

bool RuntimeInterface::canPreserveRegisters() const {
  // Clang offers preserve_most on i686 too, but that back end crashes on it.
  return ABI.HasPreserveMost && M.getDataLayout().getPointerSizeInBits() == 64;
}

void RuntimeInterface::callRarely(IRBuilderBase &Builder,
                                  const Prototype &Callee,
                                  ArrayRef<Value *> Arguments) const {
  if (!canPreserveRegisters()) {
    call(Builder, Callee, Arguments);
    return;
  }
  Function *&Thunk = Thunks[Callee.Name];
  if (!Thunk) {
    Thunk = createThunk(M, typeOf(Callee), Callee.Name);
    IRBuilder<> Body(BasicBlock::Create(M.getContext(), "", Thunk));
    call(Body, Callee, SmallVector<Value *>(make_pointer_range(Thunk->args())));
    Body.CreateRetVoid();
  }
  callHelper(Builder, Thunk, Arguments);
}

GlobalVariable *RuntimeInterface::variable(StringRef Name) const {
  auto *Variable = cast<GlobalVariable>(M.getOrInsertGlobal(
      Name, ArrayType::get(Type::getInt8Ty(M.getContext()), 0)));
  if (Variable->isDeclaration())
    Variable->setAlignment(M.getDataLayout().getPointerABIAlignment(0));
  return Variable;
}

GlobalVariable *RuntimeInterface::hiddenVariable(StringRef Name) const {
  GlobalVariable *Variable = variable(Name);
  if (Variable->isDeclaration())
    Variable->setVisibility(GlobalValue::HiddenVisibility);
  return Variable;
}

GlobalVariable *RuntimeInterface::threadLocalVariable(StringRef Name) const {
  // Hidden would mean local-exec, and people do link -fPIE objects into shared
  // libraries. The definition is hidden, so each library still has its own.
  GlobalVariable *Variable = variable(Name);
  // AArch64's large code model has only local-exec, and no shared libraries.
  bool IsLocal =
      tripleOf(M).isAArch64() && M.getCodeModel() == CodeModel::Large;
  Variable->setThreadLocalMode(IsLocal ? GlobalValue::LocalExecTLSModel
                                       : GlobalValue::InitialExecTLSModel);
  return Variable;
}

GlobalVariable *RuntimeInterface::threadShard() const {
  return threadLocalVariable("__xpgo_thread_shard");
}

GlobalVariable *RuntimeInterface::threadCountdowns() const {
  return threadLocalVariable("__xpgo_thread_countdowns");
}

GlobalVariable *RuntimeInterface::threadSlots() const {
  return hiddenVariable("__xpgo_thread_slots");
}

GlobalVariable *RuntimeInterface::sharedDistances() const {
  return hiddenVariable("__xpgo_shared_distances");
}

GlobalVariable *RuntimeInterface::sizeRanges() const {
  return hiddenVariable("__xpgo_size_ranges");
}

GlobalVariable *RuntimeInterface::fileHook() const {
  return hiddenVariable("__llvm_profile_runtime");
}

} // namespace xpgo
