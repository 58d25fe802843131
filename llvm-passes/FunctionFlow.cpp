//===- FunctionFlow.cpp - Choose the edges that get a counter -------------===//
//
// Counting every edge is wasteful: what enters a block also leaves it. In
// `if (C) f();`, two counters are enough to recover all the other counts.
//
// 1. Join each exit to the entry, so that the rule holds there too.
// 2. Grow a spanning tree, taking the edges expected to be hottest first.
// 3. Count the edges left over, in the tree's order, then each select.
//
// The tree, the order and the hash are stock Clang's, so that profiles pass
// both ways. Sorting the edges dominates the cost: O(E log E).
//
//===----------------------------------------------------------------------===//

#include "FunctionFlow.h"
#include "LLVMVersion.h"
#include "StockSwitches.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/Endian.h"
#include "llvm/Transforms/Instrumentation/CFGMST.h"

using namespace llvm;

namespace xpgo {
namespace {

// The members that CFGMST requires of its edges and nodes.
struct TreeEdge {
  TreeEdge(BasicBlock *Source, BasicBlock *Dest, uint64_t Weight)
      : SrcBB(Source), DestBB(Dest), Weight(Weight) {}
  BasicBlock *SrcBB;
  BasicBlock *DestBB;
  uint64_t Weight;
  bool InMST = false;
  bool Removed = false;
  bool IsCritical = false;
};

struct TreeNode {
  explicit TreeNode(uint32_t Index) : Group(this), Index(Index) {}
  TreeNode *Group;
  uint32_t Index;
  uint32_t Rank = 0;
};

using SpanningTree = CFGMST<TreeEdge, TreeNode>;

} // namespace

PlacementStyle PlacementStyle::askedFor(const Module &M,
                                        bool ContextSensitive) {
  StockSwitches Switches = StockSwitches::of(M);
  return {ContextSensitive, Switches.CountEntry, Switches.CountLoopEntries};
}

bool isProfiled(const Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.hasFnAttribute(Attribute::NoProfile) &&
         !F.hasFnAttribute(Attribute::SkipProfile);
}

std::optional<unsigned> variableSizeArgument(const CallBase &Call,
                                             const TargetLibraryInfo &TLI) {
  constexpr unsigned Size = 2;
  LibFunc Callee;
  bool Compares = isa<CallInst>(Call) && TLI.getLibFunc(Call, Callee) &&
                  (Callee == LibFunc_memcmp || Callee == LibFunc_bcmp);
  if ((Compares || isa<MemIntrinsic>(Call)) &&
      !isa<ConstantInt>(Call.getArgOperand(Size)))
    return Size;
  return std::nullopt;
}

std::optional<unsigned> inlinableSizeArgument(const CallBase &Call,
                                              const TargetLibraryInfo &TLI) {
  LibFunc Callee;
  if (TLI.getLibFunc(Call, Callee) && !TLI.has(Callee))
    return std::nullopt;
  return variableSizeArgument(Call, TLI);
}

static void findSites(FunctionFlow &Flow, const TargetLibraryInfo &TLI) {
  for (BasicBlock &Block : Flow.F) {
    for (Instruction &I : Block) {
      if (auto *Select = dyn_cast<SelectInst>(&I)) {
        if (Select->getCondition()->getType()->isVectorTy())
          continue;
        Flow.Selects.push_back(Select);
        Flow.Graph.SelectBlocks.push_back(Flow.Blocks.size());
      } else if (auto *Call = dyn_cast<CallBase>(&I)) {
        if (Call->isIndirectCall())
          Flow.IndirectCalls.push_back(Call);
        else if (variableSizeArgument(*Call, TLI))
          Flow.MemoryOperations.push_back(Call);
      }
    }
    Flow.Blocks.push_back(&Block);
  }
  Flow.Graph.NumBlocks = Flow.Blocks.size();
}

template <typename Number> static void addToCRC(JamCRC &CRC, Number Value) {
  uint8_t Bytes[sizeof(Number)];
  support::endian::write<Number>(Bytes, Value, endianness::little);
  CRC.update(Bytes);
}

static uint64_t hashOf(const FunctionFlow &Flow, const SpanningTree &Tree) {
  JamCRC Sizes;
  for (uint64_t Size : {Flow.Selects.size(), Flow.IndirectCalls.size(),
                        Flow.MemoryOperations.size(), Tree.numEdges()})
    addToCRC(Sizes, Size);

  JamCRC Shape;
  for (const BasicBlock *Block : Flow.Blocks)
    for (const BasicBlock *Successor : successors(Block))
      if (const TreeNode *Node = Tree.findBBInfo(Successor))
        addToCRC(Shape, Node->Index);

  return ((uint64_t{Sizes.getCRC()} << 28) + Shape.getCRC()) & FunctionHashBits;
}

static EdgeKind kindOf(const TreeEdge &Edge) {
  auto IfItHasRoom = [](BasicBlock *Block, EdgeKind Kind) {
    return Block->getFirstInsertionPt() == Block->end() ? EdgeKind::Uncountable
                                                        : Kind;
  };
  if (Edge.InMST)
    return EdgeKind::Derived;
  if (!Edge.SrcBB)
    return EdgeKind::AtDest;
  const Instruction *Terminator = Edge.SrcBB->getTerminator();
  if (Terminator->getNumSuccessors() <= 1)
    return IfItHasRoom(Edge.SrcBB, EdgeKind::AtSource);
  if (!Edge.IsCritical)
    return IfItHasRoom(Edge.DestBB, EdgeKind::AtDest);
  if (isa<IndirectBrInst>(Terminator) || Edge.DestBB->isEHPad())
    return EdgeKind::Uncountable;
  return EdgeKind::Split;
}

/// The tree does not say which successor an edge is. Where several lead to one
/// block, stock Clang hands them out in order to the counted edges first.
static void numberSuccessors(FunctionFlow &Flow) {
  DenseMap<std::pair<BasicBlock *, BasicBlock *>, SmallVector<uint32_t, 1>>
      Unclaimed;
  for (BasicBlock *Block : Flow.Blocks) {
    const Instruction *Terminator = Block->getTerminator();
    for (uint32_t Index : reverse(seq(Terminator->getNumSuccessors())))
      Unclaimed[{Block, Terminator->getSuccessor(Index)}].push_back(Index);
  }
  uint32_t Outside = Flow.Graph.outside();
  for (bool Counted : {true, false})
    for (FlowEdge &Edge : Flow.Graph.Edges)
      if (Edge.hasCounter() == Counted && Edge.Source != Outside &&
          Edge.Dest != Outside)
        Edge.Successor =
            Unclaimed[{Flow.Blocks[Edge.Source], Flow.Blocks[Edge.Dest]}]
                .pop_back_val();
}

static void describeEdges(FunctionFlow &Flow, const SpanningTree &Tree) {
  FlowGraph &Graph = Flow.Graph;
  DenseMap<const BasicBlock *, uint32_t> Numbers{{nullptr, Graph.outside()}};
  for (auto [Number, Block] : enumerate(Flow.Blocks))
    Numbers[Block] = Number;

  for (const auto &InTree : Tree.allEdges()) {
    // A coroutine's suspension: its flow comes back to the same block.
    if (InTree->Removed)
      continue;
    FlowEdge &Edge = Graph.Edges.emplace_back();
    Edge.Source = Numbers[InTree->SrcBB];
    Edge.Dest = Numbers[InTree->DestBB];
    Edge.Kind = kindOf(*InTree);
    if (Edge.hasCounter())
      Edge.Counter = Graph.NumEdgeCounters++;
  }
  numberSuccessors(Flow);
  sort(Graph.Edges, [&](const FlowEdge &Left, const FlowEdge &Right) {
    return std::tuple(Left.Source != Graph.outside(), Left.Source,
                      Left.Successor) <
           std::tuple(Right.Source != Graph.outside(), Right.Source,
                      Right.Successor);
  });
}

FunctionFlow::FunctionFlow(Function &F, FunctionAnalysisManager &FAM,
                           PlacementStyle Style)
    : F(F),
      // LTO renames functions; the first round left their names in metadata.
      Name(getIRPGOFuncName(F, /*InLTO=*/Style.ContextSensitive)) {
  auto &BPI = FAM.getResult<BranchProbabilityAnalysis>(F);
  auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  bool Changed = SplitIndirectBrCriticalEdges(
      F, /*IgnoreBlocksWithoutPHI=*/false, &BPI, &BFI);

  auto Tree = growSpanningTree<SpanningTree>(
      F, Style.CountEntry, Style.CountLoopEntries, Loops, BPI, BFI);
  findSites(*this, FAM.getResult<TargetLibraryAnalysis>(F));
  describeEdges(*this, Tree);
  Hash = hashOf(*this, Tree);
  if (Style.ContextSensitive)
    NamedInstrProfRecord::setCSFlagInHash(Hash);
  if (Changed)
    FAM.invalidate(F, PreservedAnalyses::none());
}

} // namespace xpgo
