//===- ShardFinder.cpp - Emit the code that finds a thread's shard --------===//
//
// Code for executables reads a thread-local variable, and calls the runtime if
// it is still zero. Code for libraries cannot: the static kind of thread-local
// storage can make dlopen fail, and the dynamic kind costs a call, which may
// call malloc. It looks its thread pointer up in a table instead.
//
//===----------------------------------------------------------------------===//

#include "Instrument/ShardFinder.h"
#include "Instrument/Emission.h"
#include "LLVMVersion.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

Value *hashAddress(IRBuilderBase &Builder, Value *Address, uint32_t Bits,
                   Value *Multiplier) {
  Value *Product = Builder.CreateMul(
      Builder.CreateTrunc(Address, Builder.getInt32Ty()), Multiplier);
  return Builder.CreateLShr(Product, 32 - Bits);
}

/// A static program runs its ifunc resolvers before it has a thread pointer.
static DenseSet<const Function *> findRunByResolvers(const Module &M) {
  DenseSet<const Function *> Found;
  SmallVector<const Function *> Unvisited;
  auto Reach = [&](const Function *F) {
    if (F && Found.insert(F).second)
      Unvisited.push_back(F);
  };
  for (const GlobalIFunc &IFunc : M.ifuncs())
    Reach(IFunc.getResolverFunction());
  while (!Unvisited.empty())
    for (const Instruction &I : instructions(Unvisited.pop_back_val()))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Reach(Call->getCalledFunction());
  return Found;
}

/// These back ends cannot select llvm.thread.pointer.
static bool canReadThreadPointer(const Triple &Target) {
  return !Target.isVE() && Target.getArch() != Triple::m68k;
}

ShardFinder::ShardFinder(Module &M, const RuntimeInterface &Runtime,
                         const Options &Config, ArrayRef<Function *> Counting)
    : Runtime(Runtime), Counting(Counting.begin(), Counting.end()),
      RunByResolvers(findRunByResolvers(M)),
      Word(M.getDataLayout().getIntPtrType(M.getContext())),
      BeforeLink(Config.BeforeLink) {
  bool ForLibrary = M.getPICLevel() != PICLevel::NotPIC &&
                    M.getPIELevel() == PIELevel::Default;
  if (Config.sharesCounters())
    Usual = Method::Shared;
  else if (!ForLibrary)
    Usual = Method::ThreadLocal;
  else if (canReadThreadPointer(tripleOf(M)))
    Usual = Method::ThreadSlot;
  else
    Usual = Method::AskRuntime;
}

static constexpr StringLiteral DoesNotAttach = "xpgo-does-not-attach";

void ShardFinder::spareAttaching(Function &F) { F.addFnAttr(DoesNotAttach); }

ShardFinder::Method ShardFinder::methodFor(const Function &F) const {
  if (Usual != Method::Shared && RunByResolvers.contains(&F))
    return Method::AskRuntime;
  if (Usual == Method::ThreadLocal && F.hasFnAttribute(DoesNotAttach))
    return Method::ThreadLocalUnchecked;
  auto HasChecked = [&](const Use &Reference) {
    const auto *Call = dyn_cast<CallBase>(Reference.getUser());
    if (!Call || !Call->isCallee(&Reference))
      return false;
    const Function *Caller = Call->getFunction();
    return Counting.contains(Caller) && !Caller->isPresplitCoroutine() &&
           !RunByResolvers.contains(Caller) &&
           !Caller->hasFnAttribute(DoesNotAttach);
  };
  if (Usual == Method::ThreadLocal && F.hasLocalLinkage() &&
      !F.isPresplitCoroutine() && all_of(F.uses(), HasChecked))
    return Method::ThreadLocalUnchecked;
  return Usual;
}

LoadInst *ShardFinder::load(IRBuilderBase &Builder, Value *Words,
                            unsigned Index) const {
  LoadInst *Load =
      Builder.CreateLoad(Word, Builder.CreateConstGEP1_32(Word, Words, Index));
  Load->setNoSanitizeMetadata();
  return Load;
}

static Value *threadPointer(IRBuilderBase &Builder) {
  return Builder.CreateIntrinsic(Builder.getPtrTy(), Intrinsic::thread_pointer,
                                 {});
}

Value *ShardFinder::attach(IRBuilderBase &Builder, Method Chosen) const {
  Value *Null = ConstantPointerNull::get(Builder.getPtrTy());
  return Runtime.call(
      Builder, AttachThread,
      {Chosen == Method::ThreadLocal
           ? Builder.CreateThreadLocalAddress(Runtime.threadShard())
           : Null,
       Chosen == Method::ThreadSlot ? threadPointer(Builder) : Null});
}

/// A call at a function's entry would give every function a stack frame from
/// its first instruction on. The back end does not see this one.
static Value *callInAssembly(IRBuilderBase &Builder, Function *Thunk) {
  Thunk->addFnAttr("stackrealign");
  // It steps over the red zone, in bytes that mean the same with -masm=intel.
  constexpr StringLiteral Text =
      ".byte 0x48, 0x8d, 0x64, 0x24, 0x80\n\t" // lea -128(%rsp), %rsp
      "call ${1:P}\n\t"
      ".byte 0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0"; // lea 128(%rsp), %rsp
  // All that preserve_most does not preserve.
  std::string Constraints = "={ax},s,~{r11},~{flags},~{fpsr}";
  for (unsigned Index : seq(32))
    Constraints += formatv(",~{{xmm{0}}", Index);
  for (unsigned Index : seq(16, 32))
    Constraints += formatv(",~{{r{0}}", Index);
  for (unsigned Index : seq(8))
    Constraints += formatv(",~{{k{0}},~{{mm{0}},~{{st({0})}", Index);
  Type *Pointer = Builder.getPtrTy();
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Pointer, Pointer, /*isVarArg=*/false),
                     Text, Constraints + ",~{memory}", /*hasSideEffects=*/true),
      Thunk);
  Call->setDoesNotThrow();
  return Call;
}

Value *ShardFinder::attachRarely(IRBuilderBase &Builder) const {
  Module &M = *Builder.GetInsertBlock()->getModule();
  if (!Runtime.canPreserveRegisters())
    return attach(Builder, Usual);

  if (!Thunk) {
    Thunk = createThunk(
        M, FunctionType::get(Builder.getPtrTy(), /*isVarArg=*/false),
        AttachThread.Name);
    IRBuilder<> Body(BasicBlock::Create(M.getContext(), "", Thunk));
    Body.CreateRet(attach(Body, Usual));
  }
  // ThinLTO imports no function that holds assembly.
  if (tripleOf(M).getArch() == Triple::x86_64 && !BeforeLink &&
      M.getCodeModel() != CodeModel::Large) {
    auto *Call = cast<CallInst>(callInAssembly(Builder, Thunk));
    Call->setNoSanitizeMetadata();
    return Call;
  }
  return callHelper(Builder, Thunk, {});
}

/// Leaves \p Builder where the rare path, which it is on, joins the usual one.
static FoundShard join(IRBuilderBase &Builder, const FoundShard &Usual,
                       const FoundShard &Rare) {
  BasicBlock *RarePath = Builder.GetInsertBlock();
  BasicBlock *Joined = RarePath->getSingleSuccessor();
  Builder.SetInsertPoint(&Joined->front());
  auto Either = [&](Value *IfUsual, Value *IfRare) -> Value * {
    if (!IfUsual)
      return nullptr;
    PHINode *Chosen = Builder.CreatePHI(IfUsual->getType(), 2);
    for (BasicBlock *Source : predecessors(Joined))
      Chosen->addIncoming(Source == RarePath ? IfRare : IfUsual, Source);
    return Chosen;
  };
  return {Either(Usual.Distances, Rare.Distances),
          Either(Usual.ToCounters, Rare.ToCounters)};
}

FoundShard ShardFinder::at(IRBuilderBase &Builder, Value *Distances) const {
  return {Distances, load(Builder, Distances, format::Counters)};
}

FoundShard ShardFinder::findInThreadLocal(IRBuilderBase &Builder) const {
  Value *Known =
      load(Builder, Builder.CreateThreadLocalAddress(Runtime.threadShard()),
           format::Counters);
  enterRarePath(Builder, Builder.CreateIsNull(Known));
  Value *Attached = attachRarely(Builder);
  return join(Builder, {nullptr, Known}, at(Builder, Attached));
}

Value *ShardFinder::slotAt(IRBuilderBase &Builder, Value *Index) const {
  return Builder.CreateGEP(ArrayType::get(Word, format::NumRegions + 1),
                           Runtime.threadSlots(),
                           Builder.CreateZExt(Index, Word));
}

FoundShard ShardFinder::trySlot(IRBuilderBase &Builder, Value *Index,
                                Value *Thread) const {
  Value *Slot = slotAt(Builder, Index);
  Value *Holder = load(Builder, Slot, format::NumRegions);
  FoundShard IfHeld = at(Builder, Slot);
  enterRarePath(Builder, Builder.CreateICmpNE(Holder, Thread));
  return IfHeld;
}

static Value *hashThread(IRBuilderBase &Builder, Value *Thread) {
  return hashAddress(Builder, Thread, format::ThreadSlotBits,
                     Builder.getInt32(format::HashMultiplier));
}

FoundShard ShardFinder::findSlot(IRBuilderBase &Builder) const {
  Value *Thread = threadPointer(Builder);
  Value *Key = Builder.CreatePtrToInt(Thread, Word);
  FoundShard First =
      trySlot(Builder, Builder.getInt32(format::FirstThreadSlot), Key);
  FoundShard Hashed = trySlot(Builder, hashThread(Builder, Key), Key);
  FoundShard Attached = at(Builder, attachRarely(Builder));
  return join(Builder, First, join(Builder, Hashed, Attached));
}

FoundShard ShardFinder::find(Instruction *Before) const {
  return find(Before, methodFor(*Before->getFunction()));
}

FoundShard ShardFinder::findUnaided(Instruction *Before) const {
  return find(Before, Usual);
}

FoundShard ShardFinder::find(Instruction *Before, Method Chosen) const {
  IRBuilder<> Builder(Before);
  switch (Chosen) {
  case Method::ThreadLocal:
    return findInThreadLocal(Builder);
  case Method::ThreadLocalUnchecked:
    return {};
  case Method::Shared:
    return {Runtime.sharedDistances()};
  case Method::ThreadSlot:
    return findSlot(Builder);
  case Method::AskRuntime:
    return {attach(Builder, Chosen)};
  }
  llvm_unreachable("every method is handled");
}

Value *ShardFinder::distance(IRBuilderBase &Builder, const FoundShard &Shard,
                             format::Region Region) const {
  if (Region == format::Counters && Shard.ToCounters)
    return Shard.ToCounters;
  return load(Builder,
              Shard.Distances
                  ? Shard.Distances
                  : Builder.CreateThreadLocalAddress(Runtime.threadShard()),
              Region);
}

} // namespace xpgo
