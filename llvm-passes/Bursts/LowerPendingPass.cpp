//===- LowerPendingPass.cpp - Turn pending counts into code ---------------===//

#include "Bursts/LowerPendingPass.h"
#include "Instrument/BaseAddresses.h"
#include "Instrument/Emission.h"
#include "Instrument/MarkerLowering.h"
#include "Instrument/PendingCounts.h"
#include "Instrument/Targets.h"
#include "LLVMVersion.h"
#include "StockSwitches.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace xpgo {

using PendingCalls = MapVector<Function *, SmallVector<CallInst *>>;
using ArrivalTable = DenseMap<Value *, uint64_t>;

static Options sampledOptions() {
  Options Config;
  Config.Counters = CounterMode::Sampled;
  return Config;
}

/// Spans that all grew from one arrival would cost a short process much of its
/// time. So they start longer, the nearer the checkpoint is to being hot.
static uint32_t firstSpanFor(uint64_t Arrivals, uint64_t HotCount) {
  constexpr uint64_t NearlyHotSpan = 1000;
  constexpr uint64_t MinSamples = 16;
  if (Arrivals >= HotCount)
    return UINT32_MAX;
  return Arrivals / std::max(HotCount / NearlyHotSpan, MinSamples);
}

/// How often the profile expects each countdown to be reached.
static ArrivalTable countArrivals(const PendingCalls &Calls,
                                  FunctionAnalysisManager &FAM) {
  ArrivalTable Arrivals;
  for (const auto &[F, OfFunction] : Calls)
    for (CallInst *Call : OfFunction)
      if (pendingKindOf(*Call) == Pending::CountDown)
        Arrivals[Call->getArgOperand(0)] +=
            FAM.getResult<BlockFrequencyAnalysis>(*F)
                .getBlockProfileCount(Call->getParent())
                .value_or(0);
  return Arrivals;
}

static void setFirstSpans(const PendingCalls &Calls,
                          const ArrivalTable &Arrivals, uint64_t HotCount) {
  for (ArrayRef<CallInst *> OfFunction : make_second_range(Calls))
    for (CallInst *Call : OfFunction)
      if (pendingKindOf(*Call) == Pending::TakeSample) {
        uint32_t Span =
            firstSpanFor(Arrivals.lookup(Call->getArgOperand(0)), HotCount);
        Call->setArgOperand(
            1, ConstantInt::get(Call->getArgOperand(1)->getType(), Span));
      }
}

/// Points each countdown's stand-in at a place: a thread-local one if that is
/// quicker and worth it, or else one in a new record. Returns the record's
/// count of samples.
static Location placeCountdowns(Module &M, const PendingCalls &Calls,
                                const RuntimeInterface &Runtime,
                                function_ref<bool(CallInst &)> NeedsSpeed) {
  SetVector<GlobalVariable *> Busy, Others;
  for (ArrayRef<CallInst *> OfFunction : make_second_range(Calls))
    for (CallInst *Call : OfFunction)
      if (!isPendingCount(*Call))
        (pendingKindOf(*Call) == Pending::CountDown && NeedsSpeed(*Call)
             ? Busy
             : Others)
            .insert(cast<GlobalVariable>(Call->getArgOperand(0)));
  if (Busy.empty() && Others.empty())
    return {};
  Others.set_subtract(Busy);

  RecordShape Shape;
  Shape.Name = format::SamplesRecordName;
  Shape.Hash = format::SamplesRecordHash;
  Shape.NumCounters = 1;
  Shape.CountdownBits = bit_width(Others.size());
  EmittedRecord Record =
      emitRecords(M, Shape, sampledOptions()).at(Shape.key());

  auto Place = [](GlobalVariable *StandIn, Location First, uint64_t Index) {
    StandIn->replaceAllUsesWith(
        (First + Index * sizeof(format::Countdown)).inSection());
    StandIn->eraseFromParent();
  };
  for (auto [Index, StandIn] : enumerate(Others))
    Place(StandIn, Record.Start[format::Caches], Index);
  uint64_t Next = MD5Hash(Calls.front().first->getName());
  for (GlobalVariable *StandIn : Busy)
    Place(StandIn, {format::Caches, Runtime.threadCountdowns()},
          Next++ % format::NumThreadCountdowns);
  return Record.counter(0);
}

namespace {

class PendingLowering {
public:
  PendingLowering(Module &M, const RuntimeInterface &Runtime,
                  const ShardFinder &Finder, Location Samples)
      : Finder(Finder), Update(M, Runtime.abi(), sampledOptions()),
        Shared(Runtime, Finder, Update), Samples(Samples),
        Builder(M.getContext(), InstSimplifyFolder(M.getDataLayout())) {}

  void lowerAll(ArrayRef<CallInst *> Calls, const TargetTransformInfo &Target) {
    Instruction *Entry = afterAllocas(*Calls.front()->getFunction());
    MapVector<Instruction *, std::unique_ptr<BaseAddresses>> Searches;
    SmallVector<Instruction *> Starts;
    for (CallInst *Call : Calls)
      Starts.push_back(searchPlaceFor(*Call, Entry));
    for (Instruction *Start : Starts)
      if (auto &Bases = Searches[Start]; !Bases)
        Bases = std::make_unique<BaseAddresses>(Finder, Target, Start);
    for (auto [Call, Start] : zip(Calls, Starts)) {
      Builder.SetInsertPoint(Call);
      if (Value *Result = lower(*Call, *Searches[Start]))
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
    for (auto &Bases : make_second_range(Searches))
      Bases->computeAtStart();
  }

private:
  /// Where the shard is quick to find, the body with no counters does not keep
  /// it. Counts look after their sample, which has got the thread a shard.
  Instruction *searchPlaceFor(CallInst &Call, Instruction *Entry) const {
    if (!Finder.hasThreadLocals(*Call.getFunction()))
      return Entry;
    if (!isPendingCount(Call))
      return &Call;
    auto *Weight = dyn_cast<Instruction>(weightOf(Call));
    return Weight ? &**Weight->getInsertionPointAfterDef() : Entry;
  }

  Value *lower(CallInst &Call, BaseAddresses &Bases) {
    auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
    switch (*pendingKindOf(Call)) {
    case Pending::Add: {
      auto Region = static_cast<format::Region>(
          cast<ConstantInt>(Operand(1))->getZExtValue());
      Value *First = Bases.addressOf(Builder, locationOf(Call, 0, Region));
      Update.add(Builder, Builder.CreatePtrAdd(First, Operand(2)),
                 Builder.CreateMul(Operand(3), weightOf(Call)));
      return nullptr;
    }
    case Pending::CountSize:
      Shared.countSize(Builder, Operand(1), locationOf(Call, 0, format::Values),
                       weightOf(Call));
      return nullptr;
    case Pending::CountCall:
      Shared.countCall(Builder, {Operand(2), Operand(3), Operand(4)},
                       locationOf(Call, 1, format::Caches),
                       locationOf(Call, 0, format::Values), weightOf(Call));
      return nullptr;
    case Pending::CountDown: {
      Location Place = locationOf(Call, 0, format::Caches);
      Value *Left = Place.Block->isThreadLocal()
                        ? inThread(Builder, Place)
                        : Bases.addressOf(Builder, Place);
      return Builder.CreateIsNeg(
          Update.addWord(Builder, Left, Builder.getInt32(-1)));
    }
    case Pending::TakeSample:
      return Shared.takeSample(Builder, locationOf(Call, 0, format::Caches),
                               Operand(1), Samples);
    }
    llvm_unreachable("every kind is handled");
  }

  const ShardFinder &Finder;
  CounterUpdate Update;
  Subroutines Shared;
  Location Samples;
  IRBuilder<InstSimplifyFolder> Builder;
};

} // namespace

PreservedAnalyses LowerPendingPass::run(Module &M, ModuleAnalysisManager &MAM) {
  PendingCalls Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (pendingKindOf(I))
        Calls[&F].push_back(cast<CallInst>(&I));

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  const ProfileSummaryInfo &Summary = MAM.getResult<ProfileSummaryAnalysis>(M);
  RuntimeInterface Runtime(M);
  ShardFinder Finder(M, Runtime, sampledOptions(),
                     to_vector(make_first_range(Calls)));
  ArrivalTable Arrivals = countArrivals(Calls, FAM);
  uint64_t HotCount = Summary.getOrCompHotCountThreshold();
  auto NeedsSpeed = [&](CallInst &CountDown) {
    return Finder.hasThreadLocals(*CountDown.getFunction()) &&
           Arrivals.lookup(CountDown.getArgOperand(0)) >= HotCount;
  };
  setFirstSpans(Calls, Arrivals, HotCount);
  PendingLowering Lowering(M, Runtime, Finder,
                           placeCountdowns(M, Calls, Runtime, NeedsSpeed));
  for (auto &[F, OfFunction] : Calls) {
    if (Summary.isFunctionEntryHot(F))
      alignToCacheLine(*F);
    Lowering.lowerAll(OfFunction, FAM.getResult<TargetIRAnalysis>(*F));
  }
  // The helper that counts a call takes a fifth argument, and s390x passes that
  // in the register where a landing pad gets its exception.
  if (HoistsPastLandingPads && tripleOf(M).isSystemZ() &&
      any_of(M, std::mem_fn(&Function::hasPersonalityFn)))
    turnOnSwitch("disable-postra-machine-licm");
  erasePendingDeclarations(M);
  offerNotedTargets(M);
  return PreservedAnalyses::none();
}

} // namespace xpgo
