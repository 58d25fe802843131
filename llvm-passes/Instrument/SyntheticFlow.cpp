//===- SyntheticFlow.cpp - Made-up counts that tell blocks apart ----------===//
//
// Clang's coverage mapping assumes that what enters a block leaves it, that no
// call throws, no sanitizer check fails and every coroutine is resumed, and
// that a jump out of a scope arrives where the source says.
//
// 1. Build a graph of those paths. Jumps share a scope's cleanup blocks, which
//    end in a switch on a slot that each jump sets. So such a block gets a node
//    for each value of the slot. Handlers are entered from outside.
// 2. Give each node one edge that leads towards the outside, as a tree.
// 3. Give the other edges random counts, and solve for the tree's.
//
// The cost is linear in the graph, whose size is capped.
//
//===----------------------------------------------------------------------===//

#include "Instrument/SyntheticFlow.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xpgo {
namespace {

/// Each case of a switch in the source starts with a counter.
bool leavesCleanup(const SwitchInst &Switch) {
  return isa<UnreachableInst>(Switch.getDefaultDest()->front()) ||
         any_of(Switch.cases(), [](const auto &Case) {
           return !isMarker(Case.getCaseSuccessor()->front());
         });
}

/// Where Clang's `cleanup.dest.slot` is set, read and still needed. It has no
/// name in a release build, and in a coroutine it is a web of PHIs.
struct CleanupSlot {
  explicit CleanupSlot(const Function &F) {
    for (const BasicBlock &Block : F)
      if (const auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
          Switch && leavesCleanup(*Switch))
        addHolder(holderOf(*Switch));
    for (size_t Next = 0; Next < Holders.size(); ++Next)
      if (const auto *Merge = dyn_cast<PHINode>(Holders[Next]))
        followMerge(*Merge);

    SmallVector<const BasicBlock *> Pending;
    for (const BasicBlock &Block : F) {
      for (const Instruction &I : Block)
        if (const auto *Store = dyn_cast<StoreInst>(&I);
            Store && Holders.contains(Store->getPointerOperand()))
          Stored[&Block] = dyn_cast<ConstantInt>(Store->getValueOperand());
      const auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
      if (!Switch || !Holders.contains(holderOf(*Switch)))
        continue;
      Pending.push_back(&Block);
      Targets[{&Block, nullptr}] = Switch->getDefaultDest();
      for (const auto &Case : Switch->cases())
        Targets[{&Block, Case.getCaseValue()}] = Case.getCaseSuccessor();
    }
    while (!Pending.empty()) {
      const BasicBlock *Block = Pending.pop_back_val();
      if (!Stored.contains(Block) && LiveInto.insert(Block).second)
        append_range(Pending, predecessors(Block));
    }
  }

  static const Value *holderOf(const SwitchInst &Switch) {
    const auto *Load = dyn_cast<LoadInst>(Switch.getCondition());
    return Load ? Load->getPointerOperand() : Switch.getCondition();
  }

  void addHolder(const Value *Candidate) {
    if (isa<AllocaInst, PHINode>(Candidate))
      Holders.insert(Candidate);
  }

  void followMerge(const PHINode &Merge) {
    for (const Use &Incoming : Merge.incoming_values()) {
      if (const auto *Known = dyn_cast<ConstantInt>(Incoming))
        Stored[Merge.getIncomingBlock(Incoming)] = Known;
      addHolder(Incoming);
    }
  }

  /// Null unless \p Block switches on the slot and \p Value is known.
  const BasicBlock *targetOf(const BasicBlock *Block,
                             const ConstantInt *Value) const {
    if (!Value)
      return nullptr;
    return Targets.lookup_or({Block, Value}, Targets.lookup({Block, nullptr}));
  }

  SetVector<const Value *> Holders;
  DenseMap<const BasicBlock *, const ConstantInt *> Stored;
  DenseSet<const BasicBlock *> LiveInto;
  DenseMap<std::pair<const BasicBlock *, const ConstantInt *>,
           const BasicBlock *>
      Targets;
};

/// Null unless \p Block suspends a coroutine.
const BasicBlock *resumptionOf(const BasicBlock &Block) {
  const auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator());
  const auto *Call =
      Switch ? dyn_cast<IntrinsicInst>(Switch->getCondition()) : nullptr;
  return Call && Call->getIntrinsicID() == Intrinsic::coro_suspend
             ? Switch->case_begin()->getCaseSuccessor()
             : nullptr;
}

bool isFailedCheck(const BasicBlock &From, const BasicBlock &Arm) {
  return From.getTerminator()->hasMetadata(LLVMContext::MD_nosanitize) &&
         Arm.getTerminator()->hasMetadata(LLVMContext::MD_nosanitize) &&
         isa<UnreachableInst>(Arm.getTerminator());
}

/// Null unless \p Block is a dead end after a call.
const Value *fatalCalleeOf(const BasicBlock &Block) {
  if (!isa<UnreachableInst>(Block.getTerminator()))
    return nullptr;
  // An invoke, and then a sanitizer's check, each end a block.
  const BasicBlock *Searched = &Block;
  for (int Left = 3; Searched && Left; --Left) {
    for (const Instruction &I : reverse(*Searched))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        return Call->hasMetadata(LLVMContext::MD_nosanitize)
                   ? nullptr
                   : Call->getCalledOperand();
    Searched = Searched->getSinglePredecessor();
  }
  return nullptr;
}

class PathGraph {
public:
  explicit PathGraph(const Function &F) : Slot(F), NumBlocks(F.size()) {
    for (const BasicBlock &Block : F)
      nodeFor(&Block, nullptr);
    for (const BasicBlock &Block : F)
      if (Block.isEntryBlock() || Block.isEHPad())
        Entries.push_back(reach(&Block, nullptr));
    while (!Unexplored.empty())
      explore(Unexplored.pop_back_val());
  }

  void avoid(const CalleeSet &Callees) {
    BitVector Doomed = findLeadingTo(Callees, /*Among=*/true);
    Doomed.reset(findLeadingTo(Callees, /*Among=*/false));
    auto IsDoomed = [&](uint32_t Number) { return Doomed[Number]; };
    erase_if(Entries, IsDoomed);
    for (auto [Number, Current] : enumerate(Nodes)) {
      erase_if(Current.Successors, IsDoomed);
      erase_if(Current.Predecessors, IsDoomed);
      if (Doomed[Number])
        Current = {Current.Block, Current.SlotValue};
    }
  }

  std::vector<uint64_t> solve(std::mt19937_64 &Random) {
    growTree();
    std::vector<uint64_t> Counts(Nodes.size());
    std::vector<uint64_t> Spent(Nodes.size());
    for (uint32_t Entry : Entries)
      Counts[Entry] += Random();
    for (auto [Source, From] : enumerate(Nodes)) {
      for (uint32_t Dest : From.Successors) {
        if (Dest == From.Onward)
          continue;
        uint64_t Count = Random();
        Spent[Source] += Count;
        Counts[Dest] += Count;
      }
    }
    for (uint32_t Source : reverse(TreeOrder))
      if (Nodes[Source].Onward != Outside)
        Counts[*Nodes[Source].Onward] += Counts[Source] - Spent[Source];

    for (uint32_t Copy : seq<uint32_t>(NumBlocks, Nodes.size()))
      Counts[nodeFor(Nodes[Copy].Block, nullptr)] += Counts[Copy];
    Counts.resize(NumBlocks);
    return Counts;
  }

private:
  static constexpr uint32_t Outside = UINT32_MAX;
  static constexpr uint32_t MaxNodesPerBlock = 32;

  /// The first nodes are the blocks themselves, with no value in the slot.
  struct Node {
    const BasicBlock *Block;
    const ConstantInt *SlotValue;
    bool Reached = false;
    std::optional<uint32_t> Onward = std::nullopt; ///< Its edge of the tree.
    SmallVector<uint32_t, 2> Successors = {};
    SmallVector<uint32_t, 2> Predecessors = {};
  };

  uint32_t nodeFor(const BasicBlock *Block, const ConstantInt *SlotValue) {
    auto [Row, IsNew] = Numbers.try_emplace({Block, SlotValue}, Nodes.size());
    if (IsNew)
      Nodes.push_back({Block, SlotValue});
    return Row->second;
  }

  uint32_t reach(const BasicBlock *Block, const ConstantInt *SlotValue) {
    bool Tracked = Slot.LiveInto.contains(Block) &&
                   Nodes.size() < MaxNodesPerBlock * NumBlocks;
    uint32_t Number = nodeFor(Block, Tracked ? SlotValue : nullptr);
    if (!std::exchange(Nodes[Number].Reached, true))
      Unexplored.push_back(Number);
    return Number;
  }

  void explore(uint32_t Source) {
    const BasicBlock *Block = Nodes[Source].Block;
    const ConstantInt *Value =
        Slot.Stored.lookup_or(Block, Nodes[Source].SlotValue);
    auto Link = [&](const BasicBlock *Next) {
      uint32_t Dest = reach(Next, Value);
      Nodes[Source].Successors.push_back(Dest);
      Nodes[Dest].Predecessors.push_back(Source);
    };
    if (const BasicBlock *Target = Slot.targetOf(Block, Value))
      return Link(Target);
    if (const BasicBlock *Resumed = resumptionOf(*Block))
      return Link(Resumed);
    for (const BasicBlock *Next : successors(Block))
      if (!Next->isEHPad() && !isFailedCheck(*Block, *Next))
        Link(Next);
  }

  /// The nodes with a path to an exit that is, or is not, a call of \p Callees.
  BitVector findLeadingTo(const CalleeSet &Callees, bool Among) const {
    BitVector Found(Nodes.size());
    SmallVector<uint32_t> Pending;
    for (auto [Number, Exit] : enumerate(Nodes))
      if (Exit.Reached && Exit.Successors.empty() &&
          Callees.contains(fatalCalleeOf(*Exit.Block)) == Among)
        Pending.push_back(Number);
    while (!Pending.empty()) {
      uint32_t Number = Pending.pop_back_val();
      if (!Found[Number])
        append_range(Pending, Nodes[Number].Predecessors);
      Found.set(Number);
    }
    return Found;
  }

  void growTree() {
    for (auto [Number, Exit] : enumerate(Nodes))
      if (Exit.Reached && Exit.Successors.empty())
        addExit(Number);
    // An endless loop is left at its end, or nothing could enter it.
    for (uint32_t Number : reverse(seq(NumBlocks)))
      if (Nodes[Number].Reached && !Nodes[Number].Onward)
        addExit(Number);
  }

  void addExit(uint32_t Exit) {
    Nodes[Exit].Onward = Outside;
    TreeOrder.push_back(Exit);
    for (size_t Next = TreeOrder.size() - 1; Next < TreeOrder.size(); ++Next) {
      for (uint32_t Source : Nodes[TreeOrder[Next]].Predecessors) {
        if (Nodes[Source].Onward)
          continue;
        Nodes[Source].Onward = TreeOrder[Next];
        TreeOrder.push_back(Source);
      }
    }
  }

  const CleanupSlot Slot;
  const uint32_t NumBlocks;
  std::vector<Node> Nodes;
  DenseMap<std::pair<const BasicBlock *, const ConstantInt *>, uint32_t>
      Numbers;
  SmallVector<uint32_t> Entries;
  SmallVector<uint32_t> Unexplored;
  std::vector<uint32_t> TreeOrder; ///< Each node follows its onward one.
};

} // namespace

CalleeSet findFatalCallees(const Function &F) {
  CalleeSet Callees;
  for (const BasicBlock &Block : F)
    if (const Value *Callee = fatalCalleeOf(Block))
      Callees.insert(Callee);
  return Callees;
}

std::vector<uint64_t> makeSyntheticFlow(const Function &F,
                                        const CalleeSet &Avoided,
                                        std::mt19937_64 &Random) {
  PathGraph Graph(F);
  Graph.avoid(Avoided);
  return Graph.solve(Random);
}

} // namespace xpgo
