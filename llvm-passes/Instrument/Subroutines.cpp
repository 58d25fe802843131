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

  /// Moves an argument, an address in \p Region's section, to the shard.
  Value *inShard(unsigned Argument, format::Region Region) {
    Value *Distance = Finder.distance(Body, Shard, Region);
    Value *InSection =
        Body.CreatePtrToInt(F->getArg(Argument), Distance->getType());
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

static Value *inSection(IRBuilderBase &Builder, Location Place) {
  return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Place.Block,
                                    Place.Offset);
}

Value *Subroutines::locate(IRBuilderBase &Builder, Location Place) {
  Value *Address = inSection(Builder, Place);
  Function *&Locator = Locators[Place.Region];
  if (!Locator) {
    Definition New(*this, moduleOf(Builder),
                   "__xpgo_locate." + Twine(unsigned{Place.Region}),
                   Builder.getPtrTy(), Address);
    New.Return->setOperand(0, New.inShard(0, Place.Region));
    Locator = New.F;
  }
  return callHelper(Builder, Locator, Address);
}

void Subroutines::countSize(IRBuilderBase &Builder, Value *Size,
                            Location Site) {
  Value *Arguments[] = {Size, inSection(Builder, Site)};
  if (!SizeCounter) {
    Definition New(*this, moduleOf(Builder), "__xpgo_count_size",
                   Builder.getVoidTy(), Arguments);
    xpgo::countSize(New.Body, Update, Runtime, New.F->getArg(0),
                    New.inShard(1, format::Values));
    SizeCounter = New.F;
  }
  callHelper(Builder, SizeCounter, Arguments);
}

void Subroutines::countCall(IRBuilderBase &Builder, ArrayRef<Value *> Arguments,
                            Location Cache, Location Site) {
  Value *All[] = {Arguments[0], Arguments[1], Arguments[2],
                  inSection(Builder, Cache), inSection(Builder, Site)};
  if (!CallCounter) {
    Definition New(*this, moduleOf(Builder), "__xpgo_count_call",
                   Builder.getVoidTy(), All);
    CallCounter = New.F;
    Value *OwnCache = New.inShard(3, format::Caches);
    Value *OwnSite = New.inShard(4, format::Values);
    countIfCached(New.Body, Update, New.F->getArg(0), OwnCache, OwnSite);
    Runtime.call(New.Body, CountCall,
                 {New.F->getArg(0), New.F->getArg(1), New.F->getArg(2)});
  }
  callHelper(Builder, CallCounter, All);
}

} // namespace xpgo
