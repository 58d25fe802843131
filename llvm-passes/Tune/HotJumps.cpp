//===- HotJumps.cpp - Take unconditional jumps off hot paths --------------===//
//
// Only one path can fall into a block where paths join. The others jump:
//
//   A: ...; jmp J                       A: ...; cmp; jlt Loop; jmp Done
//   B: ...                      ==>     B: ...
//   J: cmp; jlt Loop                    J: cmp; jlt Loop
//
// 1. From a hot jump, follow the likely path for a few instructions.
// 2. Choose the place to stop that leaves the fewest jumps to run, less a
//    charge for each instruction copied. A return or a jump through a table
//    leaves none, and a branch leaves those of its unlikely side.
// 3. Put a copy of the path in the jump's place.
//
// The hottest jumps go first, until the function has grown by its share.
// Registers are allocated by now, so the copies disturb nothing else.
//
//===----------------------------------------------------------------------===//

#include "Tune/HotJumps.h"
#include "Tune/Allowance.h"
#include "Tune/HotCount.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/MC/MCContext.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace xpgo {

static constexpr unsigned MaxCopied = 16;
/// A copied instruction must save this share of a hot block's count in jumps.
static constexpr double ChargePerCopy = 0.1;

void pinJumpTables(MachineFunction &MF, bool Pinned) {
  for (MachineBasicBlock &Block : MF) {
    auto Jump = Block.getFirstTerminator();
    const BasicBlock *Source = Block.getBasicBlock();
    // An instruction with a label is never copied.
    if (Jump != Block.end() && Jump->isIndirectBranch() && Source &&
        isa<SwitchInst>(Source->getTerminator()))
      Jump->setPreInstrSymbol(MF, Pinned ? MF.getContext().createTempSymbol()
                                         : nullptr);
  }
}

static const TargetInstrInfo &instructionsOf(const MachineBasicBlock &Block) {
  return *Block.getParent()->getSubtarget().getInstrInfo();
}

static double likelihood(MachineBasicBlock &From, MachineBasicBlock *To) {
  BranchProbability Share =
      From.getSuccProbability(find(From.successors(), To));
  return double(Share.getNumerator()) / BranchProbability::getDenominator();
}

namespace {

/// How a block ends: `if (Condition) goto Taken; goto Otherwise;`.
struct Ending {
  SmallVector<MachineOperand, 4> Condition;
  MachineBasicBlock *Taken = nullptr;
  MachineBasicBlock *Otherwise = nullptr;
  bool FallsThrough = false; ///< To Otherwise.

  /// Nothing for a return, an indirect jump, or what the target cannot explain.
  static std::optional<Ending> of(MachineBasicBlock &Block) {
    Ending End;
    if (Block.succ_empty() ||
        instructionsOf(Block).analyzeBranch(Block, End.Taken, End.Otherwise,
                                            End.Condition))
      return std::nullopt;
    if (End.Condition.empty())
      End.Otherwise = std::exchange(End.Taken, nullptr);
    End.FallsThrough = !End.Otherwise;
    if (End.FallsThrough)
      End.Otherwise = Block.getNextNode();
    if (End.Taken == End.Otherwise || !Block.isSuccessor(End.Otherwise))
      return std::nullopt;
    return End;
  }

  MachineBasicBlock *likelier(MachineBasicBlock &Block) const {
    return Taken && likelihood(Block, Taken) > likelihood(Block, Otherwise)
               ? Taken
               : Otherwise;
  }

  /// Ends \p Block so, with explicit jumps and the likelier side first.
  void write(MachineBasicBlock &Block) {
    const TargetInstrInfo &Instructions = instructionsOf(Block);
    if (Taken && likelier(Block) != Taken &&
        !Instructions.reverseBranchCondition(Condition))
      std::swap(Taken, Otherwise);
    DebugLoc Place = Block.findBranchDebugLoc();
    Instructions.removeBranch(Block);
    Instructions.insertBranch(Block, Taken ? Taken : Otherwise,
                              Taken ? Otherwise : nullptr, Condition, Place);
  }
};

using Path = SmallVector<MachineBasicBlock *>;

} // namespace

static bool canCopy(const MachineInstr &I) {
  // Only x86's back end mends unwind tables after any change of layout.
  if (I.isCFIInstruction())
    return I.getMF()->getTarget().getTargetTriple().isX86();
  return !I.isNotDuplicable() && !I.isConvergent() && !I.isInlineAsm() &&
         !I.isLabel();
}

/// Adds the block's size to \p Size, and stops once that is too much.
static bool canCopy(const MachineBasicBlock &Block, unsigned &Size) {
  return !Block.hasEHPadSuccessor() && all_of(Block, [&](const auto &I) {
    Size += !I.isMetaInstruction();
    return Size <= MaxCopied && canCopy(I);
  });
}

static bool leavesForGood(const MachineBasicBlock &Block) {
  auto Last = Block.getFirstTerminator();
  return Block.succ_empty() ||
         (Last != Block.end() && Last->isIndirectBranch() && Last->isBarrier());
}

/// The blocks to copy in place of a jump to \p Target that runs \p Runs times.
static Path choosePath(MachineBasicBlock &From, MachineBasicBlock *Target,
                       double Runs) {
  double Charge =
      ChargePerCopy * double(hotCountOf(From.getParent()->getFunction()));
  Path Blocks;
  size_t BestLength = 0;
  double BestGain = 0;
  double Saved = Runs;
  unsigned Size = 0;
  for (MachineBasicBlock *Block = Target; Block && Block != &From &&
                                          !is_contained(Blocks, Block) &&
                                          canCopy(*Block, Size);) {
    std::optional<Ending> End = Ending::of(*Block);
    if (!End && !leavesForGood(*Block))
      break;
    Blocks.push_back(Block);
    MachineBasicBlock *Next = End ? End->likelier(*Block) : nullptr;
    double Added = 0;
    if (End) {
      if (!End->FallsThrough)
        Saved += Runs * likelihood(*Block, End->Otherwise);
      double Onwards = Runs * likelihood(*Block, Next);
      Added = End->Taken ? Runs - Onwards : Runs;
      Runs = Onwards;
    }
    if (double Gain = Saved - Added - Charge * Size; Gain > BestGain) {
      BestGain = Gain;
      BestLength = Blocks.size();
    }
    Block = Next;
  }
  Blocks.truncate(BestLength);
  return Blocks;
}

static MachineBasicBlock &copyAfter(MachineBasicBlock &Previous,
                                    MachineBasicBlock &Block) {
  MachineFunction &MF = *Block.getParent();
  MachineBasicBlock &Copy = *MF.CreateMachineBasicBlock(Block.getBasicBlock());
  std::optional<Ending> End = Ending::of(Block);
  MF.insert(std::next(Previous.getIterator()), &Copy);
  for (const auto &Live : Block.liveins())
    Copy.addLiveIn(Live);
  for (const MachineInstr &I : Block)
    instructionsOf(Block).duplicate(Copy, Copy.end(), I);
  for (auto Edge = Block.succ_begin(); Edge != Block.succ_end(); ++Edge)
    Copy.copySuccessor(&Block, Edge);
  if (End)
    End->write(Copy);
  return Copy;
}

static void replaceJump(MachineBasicBlock &From, const Path &Blocks) {
  MachineBasicBlock *Last = &From;
  for (MachineBasicBlock *Block : Blocks) {
    MachineBasicBlock &Copy = copyAfter(*Last, *Block);
    Last->ReplaceUsesOfBlockWith(Block, &Copy);
    Last->updateTerminator(nullptr);
    Last = &Copy;
  }
  if (Ending::of(*Last))
    Last->updateTerminator(nullptr);
}

/// Null unless \p Block ends in an unconditional jump to where paths join.
static MachineBasicBlock *jumpTargetOf(MachineBasicBlock &Block) {
  std::optional<Ending> End = Ending::of(Block);
  return End && !Block.isLayoutSuccessor(End->Otherwise) &&
                 End->Otherwise->pred_size() > 1
             ? End->Otherwise
             : nullptr;
}

void replaceHotJumps(MachineFunction &MF,
                     const MachineBlockFrequencyInfo &Frequencies) {
  SmallVector<std::pair<double, MachineBasicBlock *>> Jumps;
  unsigned FunctionSize = 0;
  for (MachineBasicBlock &Block : MF) {
    FunctionSize += sizeOf(Block);
    if (MachineBasicBlock *Target = jumpTargetOf(Block))
      Jumps.emplace_back(
          double(Frequencies.getBlockProfileCount(&Block).value_or(0)) *
              likelihood(Block, Target),
          &Block);
  }
  Allowance Growth(FunctionSize);
  stable_sort(Jumps,
              [](auto Left, auto Right) { return Left.first > Right.first; });
  for (auto [Runs, From] : Jumps) {
    Path Blocks = choosePath(*From, jumpTargetOf(*From), Runs);
    unsigned Size = 0;
    for (MachineBasicBlock *Block : Blocks)
      Size += sizeOf(*Block);
    if (!Blocks.empty() && Growth.spend(Size))
      replaceJump(*From, Blocks);
  }
}

} // namespace xpgo
