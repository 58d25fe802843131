//===- BaseAddresses.cpp - Addresses in the running thread's shard --------===//
//
// Each block of counters or sites that a function uses gets a base: its address
// plus its region's distance. Updates are at constant offsets from that.
//
// The back end is free to keep the two terms apart, so that many blocks share
// one register for the distance. With only one block that wastes a register,
// so there the sum is hidden from it.
//
//===----------------------------------------------------------------------===//

#include "Instrument/BaseAddresses.h"
#include "Instrument/CheapestPlaces.h"
#include "Instrument/Emission.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

BaseAddresses::BaseAddresses(const ShardFinder &Finder,
                             const TargetTransformInfo &Target,
                             Instruction *Start)
    : Finder(Finder), Target(Target),
      Anchor(new FreezeInst(ConstantInt::getTrue(Start->getContext()), "",
                            Start->getIterator())) {
  Anchor->setDebugLoc(Start->getStableDebugLoc());
}

bool BaseAddresses::isInReach(uint64_t Offset) const {
  // That back end calls every offset legal.
  if (tripleOf(*Anchor->getModule()).isMIPS())
    return isUInt<15>(Offset);
  return Target.isLegalAddressingMode(
      Type::getInt64Ty(Anchor->getContext()), /*BaseGV=*/nullptr,
      static_cast<int64_t>(Offset), /*HasBaseReg=*/true, /*Scale=*/0);
}

Value *BaseAddresses::addressOf(IRBuilderBase &Builder, Location Place) {
  Base &Used = Bases[Place.Region][Place.Block];
  // A block may hold a whole file's counters, too many for an instruction's
  // offset to span. The others that a function uses are mostly near its first.
  if (!Used.Placeholder)
    Used = {isInReach(Place.Offset) ? 0 : Place.Offset,
            new FreezeInst(Place.Block)};
  return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Used.Placeholder,
                                    Place.Offset - Used.Offset);
}

static bool makesCalls(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm();
  });
}

void BaseAddresses::computeForSpeed() {
  // Without calls, a second register is cheaper than an addition.
  bool SavesRegisters = makesCalls(*Anchor->getFunction());
  FoundShard Shard = Finder.find(Anchor);
  CheapestPlaces Places(*Anchor->getParent());
  compute(
      Shard,
      [&](Instruction &Placeholder, Emitter Emit) {
        Places.compute(Placeholder, Emit);
      },
      [&](unsigned Region, const Base &) {
        return SavesRegisters && Bases[Region].size() == 1;
      });
}

void BaseAddresses::computeAtStart() {
  compute(
      Finder.find(Anchor),
      [&](Instruction &Placeholder, Emitter Emit) {
        if (!Placeholder.use_empty())
          Placeholder.replaceAllUsesWith(Emit(Anchor->getNextNode()));
      },
      [](unsigned, const Base &Used) {
        return Used.Placeholder->hasNUsesOrMore(3);
      });
}

void BaseAddresses::compute(const FoundShard &Shard, Placer Place,
                            BaseTest HidesSum) {
  IRBuilder<> Builder(Anchor);
  auto Replace = [&](Instruction *Placeholder, function_ref<Value *()> Emit) {
    Place(*Placeholder, [&](Instruction *Before) {
      Builder.SetInsertPoint(Before);
      return Emit();
    });
    Placeholder->deleteValue();
  };

  Type *Word = Builder.getIntPtrTy(Anchor->getDataLayout());
  for (unsigned Region = 0; Region < format::NumRegions; ++Region) {
    auto *Distance = new FreezeInst(PoisonValue::get(Word));
    for (auto &[Block, Used] : Bases[Region]) {
      bool Hides = Used.Offset || HidesSum(Region, Used);
      Value *InSection = Builder.CreatePtrToInt(
          Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Block, Used.Offset),
          Word);
      Replace(Used.Placeholder, [&] {
        Value *Sum = Builder.CreateAdd(Distance, InSection);
        return Builder.CreateIntToPtr(Hides ? hideOrigin(Builder, Sum) : Sum,
                                      Builder.getPtrTy());
      });
    }
    Replace(Distance, [&] {
      return Finder.distance(Builder, Shard,
                             static_cast<format::Region>(Region));
    });
  }
  Anchor->eraseFromParent();
}

} // namespace xpgo
