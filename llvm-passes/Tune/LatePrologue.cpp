//===- LatePrologue.cpp - Choose between two bodies before making a frame -===//
//
// In `if (Quick) return 0; while (...) ...;`, LLVM saves registers only on the
// way to the loop. If the function starts with `if (Test) return copy();`, it
// often gives up and saves them at the entry, since it wants a single return.
//
// That start needs no frame. So it is left out while the prologue is placed,
// and the rest gets the one that it would have alone.
//
//===----------------------------------------------------------------------===//

#include "Tune/LatePrologue.h"
#include "Forwarding.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace xpgo {

static bool isTailCall(const MachineInstr &I) {
  return I.isCall() && I.isReturn();
}

static bool needsFrame(const MachineBasicBlock &Block) {
  const MachineFunction &MF = *Block.getParent();
  RegisterClassInfo Classes;
  Classes.runOnMachineFunction(MF);
  Register Stack = MF.getSubtarget()
                       .getTargetLowering()
                       ->getStackPointerRegisterToSaveRestore();
  auto IsOfFrame = [&](const MachineOperand &Operand) {
    return Operand.isFI() ||
           (Operand.isReg() && Operand.getReg() &&
            (Operand.getReg() == Stack ||
             Classes.getLastCalleeSavedAlias(Operand.getReg())));
  };
  return any_of(Block, [&](const MachineInstr &I) {
    return !isTailCall(I) && !I.isDebugInstr() &&
           (I.isCall() || I.isInlineAsm() || any_of(I.operands(), IsOfFrame));
  });
}

static void jump(MachineBasicBlock &From, MachineBasicBlock *To) {
  From.getParent()->getSubtarget().getInstrInfo()->insertUnconditionalBranch(
      From, To, DebugLoc());
}

void ForwardingCheck::takeOut(MachineFunction &MF) {
  MachineBasicBlock &Entry = MF.front();
  if (!forwards(MF.getFunction()) || Entry.succ_size() != 2 ||
      needsFrame(Entry))
    return;
  auto Edge = find_if(Entry.successors(), [](MachineBasicBlock *Next) {
    return Next->pred_size() == 1 && !Next->empty() &&
           isTailCall(Next->back()) && !needsFrame(*Next);
  });
  if (Edge == Entry.succ_end())
    return;

  Forward = *Edge;
  ToForward = Entry.getSuccProbability(Edge);
  Call = Forward->back().removeFromParent();
  FallsInto = Entry.getFallThrough(/*JumpToFallThrough=*/false);
  while (!Entry.empty())
    Test.push_back(Entry.front().removeFromParent());
  Entry.removeSuccessor(Forward, /*NormalizeSuccProbs=*/true);
  Body = *Entry.succ_begin();
  jump(Entry, Body);
}

void ForwardingCheck::putBack(MachineFunction &MF) {
  if (!Call)
    return;
  Forward->push_back(std::exchange(Call, nullptr));
  // The old entry may now hold the prologue.
  MachineBasicBlock &Rest = MF.front();
  MachineBasicBlock &Entry = *MF.CreateMachineBasicBlock(Rest.getBasicBlock());
  MF.push_front(&Entry);
  MF.RenumberBlocks();
  for (MachineInstr *I : std::exchange(Test, {}))
    Entry.push_back(I);
  if (FallsInto)
    jump(Entry, FallsInto);
  Entry.addSuccessor(Forward, ToForward);
  Entry.addSuccessor(Body, ToForward.getCompl());
  Entry.ReplaceUsesOfBlockWith(Body, &Rest);
  fullyRecomputeLiveIns({&Rest, &Entry});
}

} // namespace xpgo
