//===- MarkerLowering.cpp - Turn one function's markers into code ---------===//

#include "Instrument/MarkerLowering.h"
#include "Instrument/BaseAddresses.h"
#include "Instrument/CounterUpdate.h"
#include "Instrument/Markers.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Instrumentation.h"

using namespace llvm;

namespace xpgo {
namespace {

class MarkerLowering : LoweringContext {
public:
  MarkerLowering(Function &F, const LoweringContext &Context)
      : LoweringContext(Context), F(F),
        Update(*F.getParent(), Runtime.abi(), Config), Builder(F.getContext()) {
  }

  void run() {
    SmallVector<CallInst *> Markers = findMarkers(F);
    // Until it is split, a coroutine may change threads between any two
    // markers.
    if (F.isPresplitCoroutine()) {
      for (CallInst *Marker : Markers)
        lowerTogether(Marker, Marker);
      return;
    }
    BasicBlock &Entry = F.getEntryBlock();
    Instruction *Start =
        &*PrepareToSplitEntryBlock(Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
    lowerTogether(Markers, Start);
  }

private:
  void lowerTogether(ArrayRef<CallInst *> Markers, Instruction *Start) {
    BaseAddresses Shard(Finder, Target, Start);
    Bases = &Shard;
    for (CallInst *Marker : Markers) {
      Builder.SetInsertPoint(Marker);
      lower(*Marker, Records.at(recordOf(*Marker)));
      Marker->eraseFromParent();
    }
    Shard.compute();
    Bases = nullptr;
  }

  Value *addressOf(Location Place) { return Bases->addressOf(Builder, Place); }

  Value *element(Location First, unsigned Stride, Value *Index) {
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      return addressOf(First + Known->getZExtValue() * Stride);
    return Builder.CreateGEP(
        ArrayType::get(Builder.getInt8Ty(), Stride), addressOf(First),
        Builder.CreateZExtOrTrunc(Index,
                                  Builder.getIntPtrTy(F.getDataLayout())));
  }

  Value *loadOwn(Type *Loaded, Value *Address, bool IsVolatile = false) {
    LoadInst *Load = Builder.CreateLoad(Loaded, Address, IsVolatile);
    Load->setNoSanitizeMetadata();
    return Load;
  }

  static Location countOf(Location Pair) {
    return Pair + offsetof(format::Pair, Count);
  }

  static Location callSiteOf(const EmittedRecord &Record, uint32_t Site) {
    const RecordShape &Shape = *Record.Shape;
    format::ValueLayout Layout(Shape.NumCallSites, Shape.NumSizeSites, 0);
    return Record.Start[format::Values] + Layout.CallSites +
           Site * sizeof(format::CallSite);
  }

  void lower(CallInst &Marker, const EmittedRecord &Record) {
    switch (Marker.getIntrinsicID()) {
    case Intrinsic::instrprof_increment:
      return count(Marker, Record, Builder.getInt64(1));
    case Intrinsic::instrprof_increment_step:
      return count(Marker, Record, Marker.getArgOperand(operand::Step));
    default:
      return observe(Marker, Record);
    }
  }

  void observe(CallInst &Marker, const EmittedRecord &Record) {
    Value *Observed = Marker.getArgOperand(operand::Observed);
    uint32_t Site = constantOperand(Marker, operand::Site);
    switch (constantOperand(Marker, operand::ValueKind)) {
    case IPVK_MemOPSize:
      return countSize(Observed, Record.sizeSite(Site));
    case TestVectorKind:
      return markTestVector(Observed, Record);
    default:
      return countCall(Observed, Record, Site);
    }
  }

  void count(CallInst &Marker, const EmittedRecord &Record, Value *Step) {
    if (auto *Known = dyn_cast<ConstantInt>(Step); Known && Known->isZero())
      return;
    Value *Index = Marker.getArgOperand(operand::Index);
    Update.add(
        Builder,
        Record.Shape->holdsLeaks()
            ? element(countOf(Record.sizeSite(0)), sizeof(format::Pair), Index)
            : element(Record.counter(0), sizeof(uint64_t), Index),
        Step);
  }

  void countSize(Value *Size, Location Site) {
    Value *Words = nullptr;
    if (auto *Known = dyn_cast<ConstantInt>(Size)) {
      Words = Builder.getInt64(
          2 * format::SizeSite::rangeOf(Known->getZExtValue()));
    } else {
      Size = Builder.CreateBinaryIntrinsic(
          Intrinsic::umin, Size, Builder.getInt64(format::SizeSite::LastRange));
      Words = loadOwn(Builder.getInt8Ty(),
                      Builder.CreatePtrAdd(Runtime.sizeRanges(), Size));
    }
    Update.add(Builder, element(countOf(Site), sizeof(uint64_t), Words),
               Builder.getInt64(1));
  }

  void countCall(Value *Callee, const EmittedRecord &Record, uint32_t Site) {
    // Past this many, the checks' branches make code generation slow.
    constexpr uint32_t MaxCachedSites = 500;
    if (!Config.sharesCounters() && Site < MaxCachedSites)
      countIfCached(Callee,
                    Record.Start[format::Caches] +
                        Site * callCacheSize(*F.getParent()),
                    callSiteOf(Record, Site));
    Runtime.call(Builder, CountCall,
                 {Callee, Record.Descriptor, Builder.getInt32(Site)});
  }

  /// Leaves the builder on the path where \p Callee is not in \p Cache.
  void countIfCached(Value *Callee, Location Cache, Location Site) {
    using format::CallCache;
    Type *Word = Builder.getIntPtrTy(F.getDataLayout());
    uint32_t WordSize = F.getDataLayout().getPointerSize();
    Location Targets = Cache + offsetof(CallCache, Targets);
    Value *Multiplier =
        loadOwn(Builder.getInt32Ty(),
                addressOf(Cache + offsetof(CallCache, Multiplier)));
    Value *Entry = Builder.CreateZExt(
        hashAddress(Builder, Callee, CallCache::IndexBits, Multiplier), Word);
    // In this order, a signal handler that gives the entry to another target
    // between the two loads causes a miss.
    Value *Offset =
        loadOwn(Builder.getInt8Ty(),
                element(Cache + offsetof(CallCache, CountOffsets), 1, Entry),
                /*IsVolatile=*/true);
    Value *Cached =
        loadOwn(Word, element(Targets, WordSize, Entry), /*IsVolatile=*/true);
    Instruction *Hit = nullptr;
    Instruction *Miss = nullptr;
    SplitBlockAndInsertIfThenElse(
        Builder.CreateICmpEQ(Cached, Builder.CreateTrunc(Callee, Word)),
        Builder.GetInsertPoint(), &Hit, &Miss,
        MDBuilder(F.getContext()).createLikelyBranchWeights());

    Builder.SetInsertPoint(Hit);
    Update.add(Builder, element(countOf(Site), 1, Offset), Builder.getInt64(1));
    Builder.SetInsertPoint(Miss);
  }

  void markTestVector(Value *Bit, const EmittedRecord &Record) {
    Value *InByte =
        Builder.CreateTrunc(Builder.CreateAnd(Bit, 7), Builder.getInt8Ty());
    Value *Byte =
        element(Record.Start[format::Bitmaps], 1, Builder.CreateLShr(Bit, 3));
    Update.setBit(Builder, Byte, Builder.CreateShl(Builder.getInt8(1), InByte));
  }

  Function &F;
  CounterUpdate Update;
  IRBuilder<> Builder;
  BaseAddresses *Bases = nullptr;
};

} // namespace

void lowerMarkers(Function &F, const LoweringContext &Context) {
  MarkerLowering(F, Context).run();
}

} // namespace xpgo
