//===- Subroutines.cpp - Counting code that a module's functions share ----===//

#include "Instrument/Subroutines.h"
#include "Instrument/Emission.h"
#include "Instrument/ValueSites.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace xpgo {

class Subroutines::Definition {
public:
  Definition(const Subroutines &Owner, Module &M, const Twine &Name,
             Type *Result, ArrayRef<Value *> Arguments)
      : F(createHelper(
            M,
            FunctionType::get(
                Result, map_to_vector(Arguments, std::mem_fn(&Value::getType)),
                /*isVarArg=*/false),
            Name)),
        Body(BasicBlock::Create(M.getContext(), "", F)), Finder(Owner.Finder) {
    Return =
        Body.CreateRet(Result->isVoidTy() ? nullptr : PoisonValue::get(Result));
    Shard = Finder.findUnaided(Return);
    Body.SetInsertPoint(Return);
  }

  /// Moves an address in \p Region's section to the shard.
  Value *inShard(Value *Address, format::Region Region) {
    Value *Distance = Finder.distance(Body, Shard, Region);
    Value *InSection = Body.CreatePtrToInt(Address, Distance->getType());
    return Body.CreateIntToPtr(Body.CreateAdd(InSection, Distance),
                               Body.getPtrTy());
  }

  Function *F;
  IRBuilder<> Body;
  ReturnInst *Return;

private:
  const ShardFinder &Finder;
  FoundShard Shard;
};

static Module &moduleOf(const IRBuilderBase &Builder) {
  return *Builder.GetInsertBlock()->getModule();
}

Value *inThread(IRBuilderBase &Builder, Location Place) {
  return Builder.CreateConstGEP1_64(
      Builder.getInt8Ty(), Builder.CreateThreadLocalAddress(Place.Block),
      Place.Offset);
}

Value *Subroutines::locate(IRBuilderBase &Builder, Location Place) {
  Value *Address = Place.inSection();
  Function *&Locator = Locators[Place.Region];
  if (!Locator) {
    Definition New(*this, moduleOf(Builder),
                   "__xpgo_locate." + Twine(unsigned{Place.Region}),
                   Builder.getPtrTy(), Address);
    New.Return->setOperand(0, New.inShard(New.F->getArg(0), Place.Region));
    Locator = New.F;
  }
  return callHelper(Builder, Locator, Address);
}

void Subroutines::countSize(IRBuilderBase &Builder, Value *Size, Location Site,
                            Value *Step) {
  Value *Arguments[] = {Size, Site.inSection(), Step};
  if (!SizeCounter) {
    Definition New(*this, moduleOf(Builder), "__xpgo_count_size",
                   Builder.getVoidTy(), Arguments);
    xpgo::countSize(New.Body, Update, Runtime, New.F->getArg(0),
                    New.inShard(New.F->getArg(1), format::Values),
                    New.F->getArg(2));
    SizeCounter = New.F;
  }
  callHelper(Builder, SizeCounter, Arguments);
}

void Subroutines::countCall(IRBuilderBase &Builder, ArrayRef<Value *> Arguments,
                            Location Cache, Location Site, Value *Step) {
  Value *All[] = {Arguments[0], Arguments[1],      Arguments[2],
                  Step,         Cache.inSection(), Site.inSection()};
  if (!CallCounter) {
    Definition New(*this, moduleOf(Builder), "__xpgo_count_call",
                   Builder.getVoidTy(), All);
    CallCounter = New.F;
    Value *OwnCache = New.inShard(New.F->getArg(4), format::Caches);
    Value *OwnSite = New.inShard(New.F->getArg(5), format::Values);
    countIfCached(New.Body, Update, New.F->getArg(0), OwnCache, OwnSite,
                  New.F->getArg(3));
    Runtime.call(New.Body, CountCalls,
                 {New.F->getArg(0), New.F->getArg(1), New.F->getArg(2),
                  New.F->getArg(3)});
  }
  callHelper(Builder, CallCounter, All);
}

Value *Subroutines::takeSample(IRBuilderBase &Builder, Location Countdown,
                               Value *FirstSpan, Location Samples) {
  bool IsInThread = Countdown.Block->isThreadLocal();
  Value *Address =
      IsInThread ? inThread(Builder, Countdown) : Countdown.inSection();
  Function *&Taker = SampleTakers[IsInThread];
  if (!Taker) {
    Definition New(*this, moduleOf(Builder), "__xpgo_start_burst",
                   Builder.getInt64Ty(), {Address, FirstSpan});
    Taker = New.F;
    if (Runtime.canPreserveRegisters())
      Taker->setCallingConv(CallingConv::PreserveMost);
    Value *Own = IsInThread ? Taker->getArg(0)
                            : New.inShard(Taker->getArg(0), format::Caches);
    New.Return->setOperand(
        0, Runtime.call(New.Body, TakeSample,
                        {Own, New.inShard(Samples.inSection(), Samples.Region),
                         Taker->getArg(1)}));
  }
  return callHelper(Builder, Taker, {Address, FirstSpan});
}

} // namespace xpgo
