//===- SavedRegisters.cpp - Save only the registers that hot paths need ---===//
//
// In `if (Full) grow(V); V->Data[N] = X;`, V and X outlive a call, so the
// allocator gives them callee-saved registers. It takes those to be free, but
// every run of the function pays to save and restore them, however rare the
// call is. Spilling around the call would be cheaper.
//
// 1. Count the values that are live at each instruction.
// 2. The Nth callee-saved register would help at each call that N values
//    outlive, and in each block that is N registers short. Add up how often
//    those run.
// 3. Where that is less than the register costs, mark it as taken. It costs
//    less if an early exit can skip the prologue.
//
// The allocator does the rest, and puts the spills where the profile says that
// they are cheapest. Sorting the live ranges dominates the cost: O(R log R).
//
//===----------------------------------------------------------------------===//

#include "Tune/SavedRegisters.h"
#include "Tune/HotCount.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace xpgo {

/// What a register saves at a call, over what it costs for each entry: a
/// reload, against a save, a restore and often a move.
static constexpr double GainAtCall = 0.4;
/// With these, the allocator can always satisfy any one instruction.
static constexpr size_t MinScratchRegisters = 8;

namespace {

/// Counts the live values that need a register of one class.
class LiveCounter {
public:
  LiveCounter(const MachineFunction &MF, const LiveIntervals &Intervals,
              const TargetRegisterClass &Class) {
    const MachineRegisterInfo &Virtuals = MF.getRegInfo();
    auto IsInClass = [&](MCPhysReg Whole) { return Class.contains(Whole); };
    for (unsigned Index : seq(Virtuals.getNumVirtRegs())) {
      Register Virtual = Register::index2VirtReg(Index);
      if (Virtuals.reg_nodbg_empty(Virtual) ||
          none_of(Virtuals.getTargetRegisterInfo()->superregs_inclusive(
                      Virtuals.getRegClass(Virtual)->getRegister(0)),
                  IsInClass))
        continue;
      for (const LiveRange::Segment &Live : Intervals.getInterval(Virtual)) {
        Starts.push_back(Live.start);
        Ends.push_back(Live.end);
      }
    }
    sort(Starts);
    sort(Ends);
  }

  size_t liveAfter(SlotIndex Instruction) const {
    SlotIndex Written = Instruction.getRegSlot();
    return (upper_bound(Starts, Written) - Starts.begin()) -
           (upper_bound(Ends, Written) - Ends.begin());
  }

private:
  SmallVector<SlotIndex> Starts;
  SmallVector<SlotIndex> Ends;
};

} // namespace

static bool onlyReturns(const MachineBasicBlock &Block) {
  return Block.isReturnBlock() && all_of(Block, [](const MachineInstr &I) {
           return I.isTransient() || I.isMoveImmediate() || I.isReturn();
         });
}

/// Shrink-wrapping can delay the prologue until a block that comes before all
/// that need it, and before all that follow those.
static double prologuesPerEntry(MachineFunction &MF,
                                ArrayRef<MachineBasicBlock *> NeedFrame,
                                const MachineBlockFrequencyInfo &Frequencies) {
  MachineDominatorTree Dominators(MF);
  MachineDomTreeNode *Latest = nullptr;
  df_iterator_default_set<MachineBasicBlock *> Seen;
  for (MachineBasicBlock *First : NeedFrame)
    for (MachineBasicBlock *Block : depth_first_ext(First, Seen))
      if (!onlyReturns(*Block) && Dominators.isReachableFromEntry(Block))
        Latest =
            Dominators.getNode(Latest ? Dominators.findNearestCommonDominator(
                                            Latest->getBlock(), Block)
                                      : Block);
  double Least = 1;
  for (; Latest; Latest = Latest->getIDom())
    Least = std::min(Least, Frequencies.getBlockFreqRelativeToEntryBlock(
                                Latest->getBlock()));
  return Least;
}

/// For each callee-saved register in turn, its gain less its cost.
static SmallVector<double>
estimateWorth(MachineFunction &MF, const MachineBlockFrequencyInfo &Frequencies,
              const LiveIntervals &Intervals, const LiveCounter &Counter,
              size_t NumScratch, size_t NumSaved) {
  SmallVector<double> Worth(NumSaved);
  auto Credit = [&](size_t NumNeeded, double Gain) {
    for (double &Sum : MutableArrayRef(Worth).take_front(NumNeeded))
      Sum += Gain;
  };
  SmallVector<MachineBasicBlock *> NeedFrame;
  for (MachineBasicBlock &Block : MF) {
    double RunsPerEntry = Frequencies.getBlockFreqRelativeToEntryBlock(&Block);
    size_t MostLive = NumScratch;
    bool UsesStack = false;
    for (const MachineInstr &I : Block) {
      if (I.isDebugOrPseudoInstr() || I.isReturn())
        continue;
      size_t NumLive = Counter.liveAfter(Intervals.getInstructionIndex(I));
      MostLive = std::max(MostLive, NumLive);
      if (I.isCall())
        Credit(NumLive, RunsPerEntry * GainAtCall);
      UsesStack |= I.isCall() ||
                   any_of(I.operands(), std::mem_fn(&MachineOperand::isFI));
    }
    Credit(MostLive - NumScratch, RunsPerEntry);
    if (UsesStack || MostLive > NumScratch)
      NeedFrame.push_back(&Block);
  }
  Credit(NumSaved, -prologuesPerEntry(MF, NeedFrame, Frequencies));
  return Worth;
}

/// A register that an instruction names is in use, and is saved, anyway.
static void withhold(MCPhysReg Whole, MachineFunction &MF,
                     LiveIntervals &Intervals) {
  if (MF.getRegInfo().isPhysRegUsed(Whole, /*SkipRegMaskTest=*/true))
    return;
  SlotIndex Start = Intervals.getMBBStartIdx(&MF.front());
  SlotIndex End = Intervals.getMBBEndIdx(&MF.back());
  for (MCRegUnit Unit : MF.getSubtarget().getRegisterInfo()->regunits(Whole))
    if (LiveRange &Taken = Intervals.getRegUnit(Unit); Taken.empty())
      Taken.addSegment(
          {Start, End,
           Taken.getNextValue(Start, Intervals.getVNInfoAllocator())});
}

/// Counting code has some with one input and one output, to hide a value.
static bool isDemandingAssembly(const MachineInstr &I) {
  return I.isInlineAsm() &&
         (*I.getOperand(InlineAsm::MIOp_AsmString).getSymbolName() ||
          count_if(I.operands(), std::mem_fn(&MachineOperand::isReg)) > 2);
}

/// Inline assembly, and instructions such as patch points, may need any number
/// of registers at once.
static bool hasUnboundedDemand(const MachineFunction &MF) {
  return any_of(MF,
                [](const MachineBasicBlock &Block) {
                  return any_of(Block, isDemandingAssembly);
                }) ||
         MF.getFrameInfo().hasPatchPoint() || MF.getFrameInfo().hasStackMap() ||
         MF.getFunction().hasGC();
}

/// Some conventions pass arguments in nearly all of them, and the callee's
/// address may need two more.
static bool hasCallThatFills(ArrayRef<MCPhysReg> Scratch,
                             const MachineFunction &MF) {
  const TargetRegisterInfo *Registers = MF.getSubtarget().getRegisterInfo();
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &I : Block)
      if (I.isCall() && count_if(Scratch, [&](MCPhysReg Whole) {
                          return !I.readsRegister(Whole, Registers);
                        }) < 2)
        return true;
  return false;
}

void rationSavedRegisters(MachineFunction &MF,
                          const MachineBlockFrequencyInfo &Frequencies,
                          LiveIntervals &Intervals) {
  if (Frequencies.getBlockProfileCount(&MF.front()) <
          hotCountOf(MF.getFunction()) ||
      hasUnboundedDemand(MF) || MF.exposesReturnsTwice())
    return;
  const TargetRegisterClass &General =
      *MF.getSubtarget().getTargetLowering()->getRegClassFor(MVT::i64);
  RegisterClassInfo Classes;
  Classes.runOnMachineFunction(MF);
  ArrayRef<MCPhysReg> Order = Classes.getOrder(&General);
  auto IsSaved = [&](MCPhysReg Whole) {
    return Classes.getLastCalleeSavedAlias(Whole).isValid();
  };
  auto Saved = to_vector(make_filter_range(Order, IsSaved));
  auto Scratch = to_vector(make_filter_range(Order, std::not_fn(IsSaved)));
  if (Scratch.size() < MinScratchRegisters || hasCallThatFills(Scratch, MF))
    return;

  SmallVector<double> Worth = estimateWorth(MF, Frequencies, Intervals,
                                            LiveCounter(MF, Intervals, General),
                                            Scratch.size(), Saved.size());
  for (auto [Whole, Gain] : zip(Saved, Worth))
    if (Gain < 0)
      withhold(Whole, MF, Intervals);
}

} // namespace xpgo
