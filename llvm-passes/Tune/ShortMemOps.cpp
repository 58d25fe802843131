//===- ShortMemOps.cpp - Copy, fill and compare short blocks inline -------===//
//
// Keys and names are short, but have no one size. Any size from W to 2W is
// covered by two overlapping pieces of W bytes, the first and the last:
//
//   if (N - 8 <= 8) { copy8(D, S); copy8(D + N - 8, S + N - 8); }
//   else memcpy(D, S, N);
//
// The size profile chooses W. No byte outside the operands is touched.
//
//===----------------------------------------------------------------------===//

#include "Tune/ShortMemOps.h"
#include "FunctionFlow.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

static constexpr unsigned MaxVersions = 3;
static constexpr unsigned MaxWidth = 32;
static constexpr double MinShareOfRemaining = 0.3;
/// For loading a piece and storing it: two registers' worth.
static constexpr unsigned MaxPieceCost = 4;

namespace {

/// Emits the operation for a size from Width to twice that.
class TwoPieces {
public:
  TwoPieces(CallBase &Call, Type *Piece, Value *LastOffset, Instruction *Before)
      : Call(Call), Piece(Piece), LastOffset(LastOffset), Builder(Before) {
    Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  }

  /// Returns the operation's result, if it has one.
  Value *emit() {
    if (isa<MemSetInst>(Call))
      fill();
    else if (isa<MemTransferInst>(Call))
      copy();
    else
      return isOnlyUsedInZeroEqualityComparison(&Call) ? differ() : order();
    return nullptr;
  }

private:
  Value *first(unsigned Operand) const { return Call.getArgOperand(Operand); }
  Value *last(unsigned Operand) {
    return Builder.CreatePtrAdd(first(Operand), LastOffset);
  }
  Value *load(Value *Address) {
    return Builder.CreateAlignedLoad(Piece, Address, Align(1));
  }

  void fill() {
    Value *Width =
        Builder.getInt64(Call.getDataLayout().getTypeStoreSize(Piece));
    for (Value *Start : {first(0), last(0)})
      Builder.CreateMemSetInline(Start, Align(1), Call.getArgOperand(1), Width);
  }

  /// Loads come first, since memmove's operands may overlap.
  void copy() {
    Value *Front = load(first(1));
    Value *Back = load(last(1));
    Builder.CreateAlignedStore(Front, first(0), Align(1));
    Builder.CreateAlignedStore(Back, last(0), Align(1));
  }

  std::array<Value *, 2> loadFirst() {
    return {load(first(0)), load(first(1))};
  }
  std::array<Value *, 2> loadLast() { return {load(last(0)), load(last(1))}; }

  Value *differ() {
    std::array Front = loadFirst();
    Value *InFront = Builder.CreateXor(Front[0], Front[1]);
    std::array Back = loadLast();
    Value *InEither =
        Builder.CreateOr(InFront, Builder.CreateXor(Back[0], Back[1]));
    return Builder.CreateZExt(Builder.CreateIsNotNull(InEither),
                              Call.getType());
  }

  /// The first pieces that differ decide, as big-endian numbers.
  Value *order() {
    BasicBlock *Head = Builder.GetInsertBlock();
    Instruction *End = Head->getTerminator();
    std::array Deciding = loadFirst();
    Instruction *Tied = SplitBlockAndInsertIfThen(
        Builder.CreateICmpEQ(Deciding[0], Deciding[1]), End,
        /*Unreachable=*/false);
    Builder.SetInsertPoint(Tied);
    std::array Back = loadLast();

    Builder.SetInsertPoint(End);
    for (auto [Chosen, Other] : zip(Deciding, Back)) {
      PHINode *Joined = Builder.CreatePHI(Piece, 2);
      Joined->addIncoming(Chosen, Head);
      Joined->addIncoming(Other, Tied->getParent());
      Chosen = Joined;
    }
    if (Call.getDataLayout().isLittleEndian() && !Piece->isIntegerTy(8))
      for (Value *&Number : Deciding)
        Number = Builder.CreateUnaryIntrinsic(Intrinsic::bswap, Number);
    return Builder.CreateIntrinsic(Call.getType(), Intrinsic::ucmp, Deciding);
  }

  CallBase &Call;
  Type *Piece;
  Value *LastOffset;
  IRBuilder<> Builder;
};

struct Version {
  unsigned Width = 0;
  Type *Piece = nullptr;
  uint64_t Count = 0;

  /// A value that stands for a range is its start, and no range straddles 2W.
  bool covers(InstrProfValueData Size) const {
    return Size.Value >= Width && Size.Value <= 2ULL * Width;
  }
};

} // namespace

/// Null if the target has no quick way to handle that many unaligned bytes.
static Type *pieceOf(unsigned Width, const CallBase &Call,
                     const TargetTransformInfo &Costs) {
  LLVMContext &Context = Call.getContext();
  unsigned Bits = Width * 8;
  unsigned WordBits = Call.getDataLayout().getLargestLegalIntTypeSizeInBits();
  unsigned Fast = Width == 1;
  if (!Fast && (!Costs.allowsMisalignedMemoryAccesses(
                    Context, std::min(Bits, WordBits), 0, Align(1), &Fast) ||
                !Fast))
    return nullptr;
  Type *Number = IntegerType::get(Context, Bits);
  if (Bits <= WordBits)
    return Number;
  if (!isa<MemIntrinsic>(Call))
    return nullptr;

  auto CostOf = [&](Type *Piece) {
    return Costs.getMemoryOpCost(Instruction::Load, Piece, Align(1), 0) +
           Costs.getMemoryOpCost(Instruction::Store, Piece, Align(1), 0);
  };
  Type *Vector = FixedVectorType::get(Type::getInt8Ty(Context), Width);
  bool AsVector =
      !Call.getFunction()->hasFnAttribute(Attribute::NoImplicitFloat) &&
      CostOf(Vector) < CostOf(Number);
  Type *Piece = AsVector ? Vector : Number;
  return CostOf(Piece) <= MaxPieceCost ? Piece : nullptr;
}

static Version mostUsedVersion(ArrayRef<InstrProfValueData> Sizes,
                               const CallBase &Call,
                               const TargetTransformInfo &Costs) {
  Version Best;
  for (unsigned Width = 1; Width <= MaxWidth; Width *= 2) {
    Version Candidate{Width, pieceOf(Width, Call, Costs)};
    for (InstrProfValueData Size : Sizes)
      if (Candidate.covers(Size))
        Candidate.Count = SaturatingAdd(Candidate.Count, Size.Count);
    if (Candidate.Piece && Candidate.Count > Best.Count)
      Best = Candidate;
  }
  return Best;
}

static void addVersion(CallBase &Call, Value *Size, const Version &Short,
                       uint64_t OtherCount) {
  IRBuilder<> Builder(&Call);
  Value *Width = ConstantInt::get(Size->getType(), Short.Width);
  Value *LastOffset = Builder.CreateSub(Size, Width);
  Instruction *Inline = nullptr;
  Instruction *General = nullptr;
  SplitBlockAndInsertIfThenElse(
      Builder.CreateICmpULE(LastOffset, Width), &Call, &Inline, &General,
      MDBuilder(Call.getContext())
          .createBranchWeights(downscaleWeights({Short.Count, OtherCount})));
  BasicBlock *Done = Call.getParent();
  Call.moveBefore(*General->getParent(), General->getIterator());

  if (Value *Result = TwoPieces(Call, Short.Piece, LastOffset, Inline).emit()) {
    PHINode *Joined = PHINode::Create(Call.getType(), 2, "", Done->begin());
    Call.replaceAllUsesWith(Joined);
    Joined->addIncoming(Result, Inline->getParent());
    Joined->addIncoming(&Call, Call.getParent());
  }
}

bool inlineShortSizes(CallBase &Call, uint64_t Runs, uint64_t HotCount,
                      const TargetLibraryInfo &Library,
                      const TargetTransformInfo &Costs) {
  if (!isa<CallInst>(Call) || Call.isMustTailCall() || Call.isVolatile())
    return false;
  std::optional<unsigned> SizeArgument = inlinableSizeArgument(Call, Library);
  uint64_t Total = 0;
  auto Sizes = getValueProfDataFromInst(Call, IPVK_MemOPSize, UINT8_MAX, Total);
  if (!SizeArgument || !Total)
    return false;

  // Inlining copies a site's profile, so it is scaled to this block.
  double Scale = static_cast<double>(Runs) / static_cast<double>(Total);
  unsigned NumVersions = 0;
  for (; NumVersions < MaxVersions; ++NumVersions) {
    Version Short = mostUsedVersion(Sizes, Call, Costs);
    auto Count = static_cast<double>(Short.Count);
    if (Short.Count > Total ||
        Count * Scale * 2 < static_cast<double>(HotCount) ||
        Count < MinShareOfRemaining * static_cast<double>(Total))
      break;
    Total -= Short.Count;
    addVersion(Call, Call.getArgOperand(*SizeArgument), Short, Total);
    erase_if(Sizes, [&](auto Size) { return Short.covers(Size); });
  }
  return NumVersions != 0;
}

} // namespace xpgo
