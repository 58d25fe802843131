//===- ValueSites.cpp - Emit the code that counts a target or a size ------===//

#include "Instrument/ValueSites.h"
#include "Instrument/ShardFinder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

static Value *field(IRBuilderBase &Builder, Value *Object, uint64_t Offset) {
  return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Object, Offset);
}

static Value *loadElement(IRBuilderBase &Builder, Type *Element, Value *Array,
                          Value *Index, bool IsVolatile) {
  LoadInst *Load = Builder.CreateLoad(
      Element, Builder.CreateGEP(Element, Array, Index), IsVolatile);
  Load->setNoSanitizeMetadata();
  return Load;
}

void countIfCached(IRBuilderBase &Builder, const CounterUpdate &Update,
                   Value *Callee, Value *Cache, Value *Site, Value *Step) {
  using format::CallCache;
  Type *Word = Builder.getIntPtrTy(Builder.GetInsertBlock()->getDataLayout());
  LoadInst *Multiplier = Builder.CreateLoad(
      Builder.getInt32Ty(),
      field(Builder, Cache, offsetof(CallCache, Multiplier)));
  Multiplier->setNoSanitizeMetadata();
  Value *Entry = Builder.CreateZExt(
      hashAddress(Builder, Callee, CallCache::IndexBits, Multiplier), Word);
  // In this order, a signal handler that gives the entry to another target
  // between the two loads causes a miss.
  Value *Offset = Builder.CreateZExt(
      loadElement(Builder, Builder.getInt8Ty(),
                  field(Builder, Cache, offsetof(CallCache, CountOffsets)),
                  Entry, /*IsVolatile=*/true),
      Word);
  Value *Cached = loadElement(
      Builder, Word, field(Builder, Cache, offsetof(CallCache, Targets)), Entry,
      /*IsVolatile=*/true);

  Instruction *Hit = nullptr;
  Instruction *Miss = nullptr;
  SplitBlockAndInsertIfThenElse(
      Builder.CreateICmpEQ(Cached, Builder.CreateTrunc(Callee, Word)),
      Builder.GetInsertPoint(), &Hit, &Miss,
      MDBuilder(Builder.getContext()).createLikelyBranchWeights());
  Builder.SetInsertPoint(Hit);
  Value *FirstCount = field(Builder, Site, offsetof(format::Pair, Count));
  Update.add(Builder, Builder.CreatePtrAdd(FirstCount, Offset), Step);
  Builder.SetInsertPoint(Miss);
}

void countSize(IRBuilderBase &Builder, const CounterUpdate &Update,
               const RuntimeInterface &Runtime, Value *Size, Value *Site,
               Value *Step) {
  Type *Word = Builder.getIntPtrTy(Builder.GetInsertBlock()->getDataLayout());
  Size = Builder.CreateBinaryIntrinsic(
      Intrinsic::umin, Size, Builder.getInt64(format::SizeSite::LastRange));
  Value *Words = loadElement(Builder, Builder.getInt8Ty(), Runtime.sizeRanges(),
                             Builder.CreateTrunc(Size, Word),
                             /*IsVolatile=*/false);
  Value *FirstCount = field(Builder, Site, offsetof(format::Pair, Count));
  Update.add(Builder,
             Builder.CreateGEP(Builder.getInt64Ty(), FirstCount,
                               Builder.CreateZExt(Words, Word)),
             Step);
}

} // namespace xpgo
