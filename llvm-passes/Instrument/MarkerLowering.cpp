//===- MarkerLowering.cpp - Turn one function's markers into code ---------===//
//
// The function finds its shard on entry. Each block of counters that it uses
// then gets one base address, and a marker adds at a constant offset from it.
//
//===----------------------------------------------------------------------===//

#include "Instrument/MarkerLowering.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Instrumentation.h"

using namespace llvm;

namespace xpgo {
namespace {

class MarkerLowering : LoweringContext {
public:
  MarkerLowering(Function &F, const LoweringContext &Context)
      : LoweringContext(Context), F(F), Builder(F.getContext()) {}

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
    lowerTogether(Markers, &*PrepareToSplitEntryBlock(
                               Entry, Entry.getFirstNonPHIOrDbgOrAlloca()));
  }

private:
  /// Stands for a block's address in the shard until its uses are all known.
  struct Base {
    format::Region Region;
    Instruction *Address;
  };

  void lowerTogether(ArrayRef<CallInst *> Markers, Instruction *Start) {
    Builder.SetInsertPoint(Start);
    Anchor = Builder.Insert(new FreezeInst(Builder.getTrue()));
    for (CallInst *Marker : Markers) {
      Builder.SetInsertPoint(Marker);
      lower(*Marker, Records.at(recordOf(*Marker)));
      Marker->eraseFromParent();
    }
    computeBases();
    Anchor->eraseFromParent();
  }

  void computeBases() {
    RegionSet Regions;
    for (const Base &Used : make_second_range(Bases))
      Regions.set(Used.Region);
    ShardDistances Distances = Finder.find(Anchor, Regions);

    // Late, so that paths which skip an inlined function skip its base too.
    std::optional<DominatorTree> Dominators;
    if (!F.isPresplitCoroutine())
      Dominators.emplace(F);
    for (auto &[Block, Used] : Bases) {
      Builder.SetInsertPoint(
          Dominators ? beforeAllUses(*Used.Address, *Dominators) : Anchor);
      Value *Distance = Distances[Used.Region];
      Used.Address->replaceAllUsesWith(Builder.CreateIntToPtr(
          Builder.CreateAdd(Distance,
                            Builder.CreatePtrToInt(Block, Distance->getType())),
          Builder.getPtrTy()));
      Used.Address->deleteValue();
    }
    Bases.clear();
  }

  Instruction *beforeAllUses(Instruction &Address,
                             const DominatorTree &Dominators) const {
    Instruction *Place = nullptr;
    for (User *Reader : Address.users()) {
      auto *I = cast<Instruction>(Reader);
      if (Dominators.isReachableFromEntry(I->getParent()))
        Place = Place ? Dominators.findNearestCommonDominator(Place, I) : I;
    }
    return Place ? Place : Anchor;
  }

  Value *addressOf(Location Place) {
    Base &Used = Bases[Place.Block];
    if (!Used.Address)
      Used = {Place.Region, new FreezeInst(Place.Block)};
    return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Used.Address,
                                      Place.Offset);
  }

  Value *element(Location First, unsigned Stride, Value *Index) {
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      return addressOf(First + Known->getZExtValue() * Stride);
    return Builder.CreateGEP(
        ArrayType::get(Builder.getInt8Ty(), Stride), addressOf(First),
        Builder.CreateZExtOrTrunc(Index,
                                  Builder.getIntPtrTy(F.getDataLayout())));
  }

  Value *loadOwn(Type *Loaded, Value *Address) {
    LoadInst *Load = Builder.CreateLoad(Loaded, Address);
    Load->setNoSanitizeMetadata();
    return Load;
  }

  static Location countOf(Location Pair) {
    return Pair + offsetof(format::Pair, Count);
  }

  void lower(CallInst &Marker, const EmittedRecord &Record) {
    switch (Marker.getIntrinsicID()) {
    case Intrinsic::instrprof_increment:
      return count(Marker, Record, Builder.getInt64(1));
    case Intrinsic::instrprof_increment_step:
      return count(Marker, Record, Marker.getArgOperand(operand::Step));
    case Intrinsic::instrprof_mcdc_tvbitmap_update:
      return markTestVector(Marker, Record);
    default:
      Value *Observed = Marker.getArgOperand(operand::Observed);
      uint32_t Site = constantOperand(Marker, operand::Site);
      if (constantOperand(Marker, operand::ValueKind) == IPVK_MemOPSize)
        return countSize(Observed, Record.sizeSite(Site));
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

  void countCall(Value *Target, const EmittedRecord &Record, uint32_t Site) {
    // Past this many, the checks' branches make code generation slow.
    constexpr uint32_t MaxCachedSites = 500;
    if (!Config.sharesCounters() && Site < MaxCachedSites) {
      Type *Word = Builder.getIntPtrTy(F.getDataLayout());
      Value *Entry = element(
          Record.Start[format::Caches] + Site * callCacheSize(*F.getParent()),
          2 * F.getDataLayout().getPointerSize(),
          hashAddress(Builder, Target, format::CallCache::IndexBits));
      Instruction *Hit = nullptr;
      Instruction *Miss = nullptr;
      SplitBlockAndInsertIfThenElse(
          Builder.CreateICmpEQ(loadOwn(Word, Entry),
                               Builder.CreateTrunc(Target, Word)),
          Builder.GetInsertPoint(), &Hit, &Miss,
          MDBuilder(F.getContext()).createLikelyBranchWeights());
      Builder.SetInsertPoint(Hit);
      Update.add(Builder,
                 loadOwn(Builder.getPtrTy(),
                         Builder.CreateConstGEP1_32(Word, Entry, 1)),
                 Builder.getInt64(1));
      Builder.SetInsertPoint(Miss);
    }
    Runtime.call(Builder, CountCall,
                 {Target, Record.Descriptor, Builder.getInt32(Site)});
  }

  void markTestVector(CallInst &Marker, const EmittedRecord &Record) {
    Value *Bit = Builder.CreateAdd(
        Builder.CreateLoad(Builder.getInt32Ty(),
                           Marker.getArgOperand(operand::TestVector)),
        Marker.getArgOperand(operand::FirstBit));
    Value *InByte =
        Builder.CreateTrunc(Builder.CreateAnd(Bit, 7), Builder.getInt8Ty());
    Value *Byte =
        element(Record.Start[format::Bitmaps], 1, Builder.CreateLShr(Bit, 3));
    Update.setBits(Builder, Byte,
                   Builder.CreateShl(Builder.getInt8(1), InByte));
  }

  Function &F;
  IRBuilder<> Builder;
  Instruction *Anchor = nullptr; ///< Where the shard will be found.
  MapVector<GlobalVariable *, Base> Bases;
};

} // namespace

void lowerMarkers(Function &F, const LoweringContext &Context) {
  MarkerLowering(F, Context).run();
}

} // namespace xpgo
