//===- CheapestPlaces.cpp - Compute a value where it costs least ----------===//
//
// In `if (A) use(V); if (B) use(V);`, computing V once at the top wastes time
// and a register if both arms are rare. In a loop, computing it at each use
// wastes more.
//
// 1. Take the part of the dominator tree that leads to the uses.
// 2. From the leaves up, let a block compute the value if it needs it itself,
//    or if it runs less often than the places chosen below it.
// 3. From the root down, the first such block serves all that it dominates.
//
//===----------------------------------------------------------------------===//

#include "Instrument/CheapestPlaces.h"

using namespace llvm;

namespace xpgo {
namespace {

struct Candidate {
  SmallVector<Use *, 2> Uses;
  double CostBelow = 0;
  bool Computes = false;
  Value *Available = nullptr;
};

} // namespace

/// A value that is computed early also ties up a register.
static constexpr double EarlyPenalty = 1.5;

static Instruction *beforeUses(BasicBlock *Block, ArrayRef<Use *> Uses) {
  Instruction *First = Block->getTerminator();
  for (const Use *Each : Uses)
    if (auto *Reader = cast<Instruction>(Each->getUser());
        Reader->comesBefore(First))
      First = Reader;
  return First;
}

CheapestPlaces::CheapestPlaces(BasicBlock &Top)
    : Dominators(*Top.getParent()), Loops(Dominators),
      Probabilities(*Top.getParent(), Loops, /*TLI=*/nullptr, &Dominators),
      Frequencies(*Top.getParent(), Probabilities, Loops),
      Root(Dominators.getNode(&Top)) {}

void CheapestPlaces::compute(Instruction &Placeholder, Emitter Emit) const {
  DenseMap<const DomTreeNode *, Candidate> Candidates;
  SmallVector<const DomTreeNode *> TopDown;
  for (Use &Each : make_early_inc_range(Placeholder.uses())) {
    const DomTreeNode *Node =
        Dominators.getNode(cast<Instruction>(Each.getUser())->getParent());
    if (!Node) {
      Each.set(PoisonValue::get(Placeholder.getType()));
      continue;
    }
    size_t NumKnown = TopDown.size();
    for (const DomTreeNode *Above = Node;
         Above != Root->getIDom() && Candidates.try_emplace(Above).second;
         Above = Above->getIDom())
      TopDown.push_back(Above);
    std::reverse(TopDown.begin() + NumKnown, TopDown.end());
    Candidates[Node].Uses.push_back(&Each);
  }

  for (const DomTreeNode *Node : reverse(TopDown)) {
    Candidate &Here = Candidates[Node];
    auto Cost = static_cast<double>(
        Frequencies.getBlockFreq(Node->getBlock()).getFrequency());
    Here.Computes = !Here.Uses.empty() || Cost * EarlyPenalty < Here.CostBelow;
    if (Node != Root)
      Candidates[Node->getIDom()].CostBelow +=
          Here.Computes ? Cost : Here.CostBelow;
  }

  for (const DomTreeNode *Node : TopDown) {
    Candidate &Here = Candidates[Node];
    if (Node != Root)
      Here.Available = Candidates[Node->getIDom()].Available;
    if (!Here.Available && Here.Computes)
      Here.Available = Emit(beforeUses(Node->getBlock(), Here.Uses));
    for (Use *Each : Here.Uses)
      Each->set(Here.Available);
  }
}

} // namespace xpgo
