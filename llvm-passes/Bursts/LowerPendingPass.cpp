//===- LowerPendingPass.cpp - Turn pending counts into code ---------------===//

#include "Bursts/LowerPendingPass.h"
#include "Instrument/BaseAddresses.h"
#include "Instrument/MarkerLowering.h"
#include "Instrument/PendingCounts.h"
#include "Instrument/Targets.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

using PendingCalls = MapVector<Function *, SmallVector<CallInst *>>;

/// Puts the countdowns in a record, and returns its count of samples.
static Location placeCountdowns(Module &M, const PendingCalls &Calls,
                                const Options &Config) {
  SetVector<GlobalVariable *> Countdowns;
  for (ArrayRef<CallInst *> OfFunction : make_second_range(Calls))
    for (CallInst *Call : OfFunction)
      if (!isPendingCount(*Call))
        Countdowns.insert(cast<GlobalVariable>(Call->getArgOperand(0)));
  if (Countdowns.empty())
    return {};

  RecordShape Shape;
  Shape.Name = format::SamplesRecordName;
  Shape.Hash = format::SamplesRecordHash;
  Shape.NumCounters = 1;
  Shape.CountdownBits = bit_width(Countdowns.size());
  EmittedRecord Record = emitRecords(M, Shape, Config).at(Shape.key());
  for (auto [Index, StandIn] : enumerate(Countdowns)) {
    Location Place =
        Record.Start[format::Caches] + Index * sizeof(format::Countdown);
    StandIn->replaceAllUsesWith(Place.inSection());
    StandIn->eraseFromParent();
  }
  return Record.counter(0);
}

namespace {

class PendingLowering {
public:
  PendingLowering(Module &M, ArrayRef<Function *> Counting,
                  const Options &Config, Location Samples)
      : Runtime(M), Finder(M, Runtime, Config, Counting),
        Update(M, Runtime.abi(), Config), Shared(Runtime, Finder, Update),
        Samples(Samples),
        Builder(M.getContext(), InstSimplifyFolder(M.getDataLayout())) {}

  void lowerAll(ArrayRef<CallInst *> Calls, const TargetTransformInfo &Target) {
    Instruction *Start = afterAllocas(*Calls.front()->getFunction());
    // A counted copy relies on its sample to get the thread a shard.
    if (pendingKindOf(*Calls.front()) == Pending::TakeSample)
      Start = Calls.front()->getNextNode();
    BaseAddresses Bases(Finder, Target, Start);
    for (CallInst *Call : Calls) {
      Builder.SetInsertPoint(Call);
      if (Value *Result = lower(*Call, Bases))
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    }
    Bases.compute();
  }

private:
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
    case Pending::CountDown:
      return Builder.CreateIsNeg(Update.addWord(
          Builder,
          Bases.addressOf(Builder, locationOf(Call, 0, format::Caches)),
          Builder.getInt32(-1)));
    case Pending::TakeSample:
      return Shared.takeSample(Builder, locationOf(Call, 0, format::Caches),
                               Samples);
    }
    llvm_unreachable("every kind is handled");
  }

  RuntimeInterface Runtime;
  ShardFinder Finder;
  CounterUpdate Update;
  Subroutines Shared;
  Location Samples;
  IRBuilder<InstSimplifyFolder> Builder;
};

} // namespace

PreservedAnalyses LowerPendingPass::run(Module &M, ModuleAnalysisManager &MAM) {
  Options Config;
  Config.Counters = CounterMode::Sampled;
  PendingCalls Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (pendingKindOf(I))
        Calls[&F].push_back(cast<CallInst>(&I));

  PendingLowering Lowering(M, to_vector(make_first_range(Calls)), Config,
                           placeCountdowns(M, Calls, Config));
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (auto &[F, OfFunction] : Calls)
    Lowering.lowerAll(OfFunction, FAM.getResult<TargetIRAnalysis>(*F));
  erasePendingDeclarations(M);
  offerNotedTargets(M);
  return PreservedAnalyses::none();
}

} // namespace xpgo
