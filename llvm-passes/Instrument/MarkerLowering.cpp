//===- MarkerLowering.cpp - Turn one function's markers into code ---------===//

#include "Instrument/MarkerLowering.h"
#include "Instrument/BaseAddresses.h"
#include "Instrument/HeldCounts.h"
#include "Instrument/Markers.h"
#include "Instrument/MergedIncrements.h"
#include "Instrument/PendingCounts.h"
#include "Instrument/ValueSites.h"
#include "LLVMVersion.h"

using namespace llvm;

namespace xpgo {
namespace {

/// Works out what each marker counts. Subclasses know how to reach the shard.
class MarkerLowering : protected LoweringContext {
public:
  MarkerLowering(Function &F, const LoweringContext &Context)
      : LoweringContext(Context), F(F), Builder(F.getContext()) {}
  virtual ~MarkerLowering() = default;

  void lower(CallInst &Marker) {
    Builder.SetInsertPoint(&Marker);
    const EmittedRecord &Record = Records.at(recordOf(Marker));
    if (Marker.getIntrinsicID() == Intrinsic::instrprof_increment)
      count(Marker, Record, Builder.getInt64(1));
    else if (Marker.getIntrinsicID() == Intrinsic::instrprof_increment_step)
      count(Marker, Record, Marker.getArgOperand(operand::Step));
    else
      observe(Marker, Record);
    Marker.eraseFromParent();
  }

protected:
  virtual Value *addressOf(Location Place) = 0;
  virtual void add(Location Counter, Value *Step) {
    Update.add(Builder, addressOf(Counter), Step);
  }
  /// \p Offset is in bytes, and not constant.
  virtual void addAt(Location First, Value *Offset, Value *Step) {
    Update.add(Builder, Builder.CreatePtrAdd(addressOf(First), Offset), Step);
  }
  virtual void countVariableSize(Value *Size, Location Site) = 0;
  /// \p Arguments are those of CountCall.
  virtual void countCachedCall(ArrayRef<Value *> Arguments, Location Cache,
                               Location Site) = 0;

  Function &F;
  IRBuilder<> Builder;

private:
  static Location countOf(Location Pair) {
    return Pair + offsetof(format::Pair, Count);
  }

  static Location callSiteOf(const EmittedRecord &Record, uint32_t Site) {
    const RecordShape &Shape = *Record.Shape;
    format::ValueLayout Layout(Shape.NumCallSites, Shape.NumSizeSites, 0);
    return Record.Start[format::Values] + Layout.CallSites +
           Site * sizeof(format::CallSite);
  }

  void count(CallInst &Marker, const EmittedRecord &Record, Value *Step) {
    if (auto *Known = dyn_cast<ConstantInt>(Step); Known && Known->isZero())
      return;
    bool IsLeak = Record.Shape->holdsLeaks();
    Location First = IsLeak ? countOf(Record.sizeSite(0)) : Record.counter(0);
    unsigned Stride = IsLeak ? sizeof(format::Pair) : sizeof(uint64_t);
    Value *Index = Marker.getArgOperand(operand::Index);
    if (auto *Known = dyn_cast<ConstantInt>(Index))
      add(First + Known->getZExtValue() * Stride, Step);
    else
      addAt(First,
            Builder.CreateMul(Builder.CreateZExt(Index, Builder.getInt64Ty()),
                              Builder.getInt64(Stride)),
            Step);
  }

  void observe(CallInst &Marker, const EmittedRecord &Record) {
    Value *Observed = Marker.getArgOperand(operand::Observed);
    uint32_t Site = constantOperand(Marker, operand::Site);
    switch (constantOperand(Marker, operand::ValueKind)) {
    case IPVK_MemOPSize:
      return observeSize(Observed, Record.sizeSite(Site));
    case TestVectorKind:
      return markTestVector(Observed, Record);
    default:
      return observeCall(Observed, Record, Site);
    }
  }

  void observeSize(Value *Size, Location Site) {
    if (auto *Known = dyn_cast<ConstantInt>(Size))
      add(countOf(Site + format::SizeSite::rangeOf(Known->getZExtValue()) *
                             sizeof(format::Pair)),
          Builder.getInt64(1));
    else
      countVariableSize(Size, Site);
  }

  void observeCall(Value *Callee, const EmittedRecord &Record, uint32_t Site) {
    Value *Arguments[] = {Callee, Record.Descriptor, Builder.getInt32(Site)};
    if (Config.sharesCounters())
      Runtime.call(Builder, CountCall, Arguments);
    else
      countCachedCall(Arguments,
                      Record.Start[format::Caches] +
                          Site * callCacheSize(*F.getParent()),
                      callSiteOf(Record, Site));
  }

  void markTestVector(Value *Bit, const EmittedRecord &Record) {
    Value *InByte =
        Builder.CreateTrunc(Builder.CreateAnd(Bit, 7), Builder.getInt8Ty());
    Value *Byte = Builder.CreatePtrAdd(addressOf(Record.Start[format::Bitmaps]),
                                       Builder.CreateLShr(Bit, 3));
    Update.setBit(Builder, Byte, Builder.CreateShl(Builder.getInt8(1), InByte));
  }
};

/// Serves the markers that follow one search for the shard.
class InlineLowering final : public MarkerLowering {
public:
  InlineLowering(Instruction *Start, const LoweringContext &Context,
                 const TargetTransformInfo &Target)
      : MarkerLowering(*Start->getFunction(), Context), Target(Target),
        Bases(Finder, Target, Start) {}

  void lowerAll(ArrayRef<CallInst *> Markers) {
    for (CallInst *Marker : Markers)
      lower(*Marker);
    // A coroutine searches at every marker, so there is nowhere else to go.
    if (F.isPresplitCoroutine())
      return Bases.computeAtStart();
    holdCounts(OwnUpdates, Target, [&](IRBuilderBase &At, Location Counter) {
      return Bases.addressOf(At, Counter);
    });
    Bases.computeForSpeed();
  }

private:
  Value *addressOf(Location Place) override {
    return Bases.addressOf(Builder, Place);
  }

  void add(Location Counter, Value *Step) override {
    Value *Address = addressOf(Counter);
    Update.add(Builder, Address, Step);
    // The other regions are also updated at variable places.
    if (Counter.Region != format::Counters || Config.sharesCounters() ||
        !Update.isPlain())
      return;
    PlainUpdate &Made = OwnUpdates.emplace_back();
    Made.Counter = Counter;
    for (Instruction *I = &*Builder.GetInsertPoint(); !Made.Load;
         I = I->getPrevNode()) {
      Made.Load = dyn_cast<LoadInst>(I);
      if (!Made.Store)
        Made.Store = dyn_cast<StoreInst>(I);
    }
  }

  void countVariableSize(Value *Size, Location Site) override {
    countSize(Builder, Update, Runtime, Size, addressOf(Site),
              Builder.getInt64(1));
  }

  void countCachedCall(ArrayRef<Value *> Arguments, Location Cache,
                       Location Site) override {
    // Past this many, the checks' branches make code generation slow.
    constexpr uint32_t MaxCachedSites = 500;
    if (cast<ConstantInt>(Arguments[2])->uge(MaxCachedSites)) {
      Runtime.call(Builder, CountCall, Arguments);
      return;
    }
    Value *OwnCache = addressOf(Cache);
    countIfCached(Builder, Update, Arguments[0], OwnCache, addressOf(Site),
                  Builder.getInt64(1));
    Runtime.callRarely(Builder, CountCall, Arguments);
  }

  const TargetTransformInfo &Target;
  BaseAddresses Bases;
  SmallVector<PlainUpdate> OwnUpdates;
};

class CompactLowering final : public MarkerLowering {
public:
  /// \p Start precedes every marker, and is none.
  CompactLowering(Instruction *Start, const LoweringContext &Context,
                  Subroutines &Shared)
      : MarkerLowering(*Start->getFunction(), Context), Shared(Shared),
        Start(Start) {}

private:
  Value *addressOf(Location Place) override {
    auto &[Offset, Base] = Bases[Place.Block];
    if (!Base) {
      IRBuilder<> AtStart(Start->getNextNode());
      Offset = Place.Offset;
      Base = Shared.locate(AtStart, Place);
    }
    if (Place.Offset == Offset)
      return Base;
    return Builder.CreateConstGEP1_64(Builder.getInt8Ty(), Base,
                                      Place.Offset - Offset);
  }

  void countVariableSize(Value *Size, Location Site) override {
    Shared.countSize(Builder, Size, Site, Builder.getInt64(1));
  }

  void countCachedCall(ArrayRef<Value *> Arguments, Location Cache,
                       Location Site) override {
    Shared.countCall(Builder, Arguments, Cache, Site, Builder.getInt64(1));
  }

  Subroutines &Shared;
  Instruction *Start;
  /// For each block, the first offset that is used and its place in the shard.
  SmallDenseMap<GlobalVariable *, std::pair<uint64_t, Value *>> Bases;
};

class Postponement final : public MarkerLowering {
public:
  using MarkerLowering::MarkerLowering;

private:
  Value *addressOf(Location Place) override { return Place.inSection(); }

  void add(Location Counter, Value *Step) override {
    addAt(Counter, Builder.getInt64(0), Step);
  }

  void addAt(Location First, Value *Offset, Value *Step) override {
    insertPending(
        Builder, Pending::Add,
        {addressOf(First), Builder.getInt32(First.Region), Offset, Step});
  }

  void countVariableSize(Value *Size, Location Site) override {
    insertPending(Builder, Pending::CountSize, {addressOf(Site), Size});
  }

  void countCachedCall(ArrayRef<Value *> Arguments, Location Cache,
                       Location Site) override {
    // ThinLTO imports no function that names a local variable with a section.
    auto *Record =
        new GlobalVariable(*F.getParent(), Builder.getPtrTy(),
                           /*isConstant=*/true, GlobalValue::PrivateLinkage,
                           cast<Constant>(Arguments[1]), "__xpgo_record");
    insertPending(Builder, Pending::CountCall,
                  {addressOf(Site), addressOf(Cache), Arguments[0],
                   Builder.CreateLoad(Builder.getPtrTy(), Record),
                   Arguments[2]});
  }
};

} // namespace

void postponeMarkers(Function &F, const LoweringContext &Context) {
  mergeIncrements(F);
  Postponement Lowering(F, Context);
  for (CallInst *Marker : findMarkers(F))
    Lowering.lower(*Marker);
}

Instruction *afterAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  return &*PrepareToSplitEntryBlock(Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
}

void lowerMarkers(Function &F, const LoweringContext &Context,
                  const TargetTransformInfo &Target) {
  mergeIncrements(F);
  SmallVector<CallInst *> Markers = findMarkers(F);
  if (!F.isPresplitCoroutine())
    return InlineLowering(afterAllocas(F), Context, Target).lowerAll(Markers);
  // Until it is split, a coroutine may change threads between any two markers.
  for (CallInst *Marker : Markers)
    InlineLowering(Marker, Context, Target).lowerAll(Marker);
}

/// Returns the first instruction after those that store the arguments, and
/// moves the entry's markers there. A call before it would spill the arguments.
static Instruction *afterArgumentStores(Function &F) {
  auto StoresArgument = [](const Instruction &I) {
    return isa<StoreInst>(I) && isa<Argument>(I.getOperand(0)) &&
           isa<AllocaInst>(I.getOperand(1));
  };
  Instruction *First = afterAllocas(F);
  for (Instruction *I = First; isMarker(*I) || StoresArgument(*I);) {
    Instruction *Current = std::exchange(I, I->getNextNode());
    if (!StoresArgument(*Current))
      continue;
    if (Current == First)
      First = I;
    else
      Current->moveBefore(*First->getParent(), First->getIterator());
  }
  return First;
}

void lowerMarkersCompactly(Function &F, const LoweringContext &Context,
                           Subroutines &Shared) {
  Instruction *First = afterArgumentStores(F);
  auto *Anchor = new FreezeInst(ConstantInt::getTrue(F.getContext()), "",
                                First->getIterator());
  CompactLowering Lowering(Anchor, Context, Shared);
  for (CallInst *Marker : findMarkers(F))
    Lowering.lower(*Marker);
  Anchor->eraseFromParent();
}

} // namespace xpgo
