//===- BlockPrints.cpp - Take a function's fingerprint --------------------===//
//
// A block's hashes leave out what differs between targets and between builds
// of nearly the same source: types, casts, addresses, phis and the order of
// instructions. Changing what they cover needs a new fingerprint version.
//
//===----------------------------------------------------------------------===//

#include "BlockPrints.h"
#include "Profile/FunctionNames.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace xpgo {

/// By name, since LLVM's numbers change between its releases.
static uint64_t hashOperation(const Instruction &I) {
  uint64_t Hash = xxh3_64bits(I.getOpcodeName());
  if (const auto *Compare = dyn_cast<CmpInst>(&I)) {
    // Whether `char` is signed depends on the target.
    Hash = mixHash(Hash, Compare->isEquality());
    if (const auto *Limit = dyn_cast<ConstantInt>(Compare->getOperand(1)))
      Hash = mixHash(Hash, Limit->getValue().getLoBits(8).getZExtValue());
  }
  return Hash;
}

static BlockPrint printOf(const BasicBlock &Block) {
  uint64_t Operations = 0;
  uint64_t Callees = 0;
  for (const Instruction &I : Block) {
    if (isa<PHINode, CastInst, GetElementPtrInst, AllocaInst, FreezeInst,
            ExtractValueInst, InsertValueInst, IntrinsicInst>(I))
      continue;
    Operations += hashOperation(I);
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (const auto *Callee = dyn_cast<GlobalValue>(Call->getCalledOperand());
          Callee && Callee != Block.getParent())
        Callees += xxh3_64bits(plainName(Callee->getName()));
  }
  BlockPrint Print;
  Print.Operations = mixHash(Operations, succ_size(&Block)) >>
                     (64 - BlockPrint::OperationsBits);
  if (Callees)
    Print.Callees = Callees % UINT16_MAX + 1;
  return Print;
}

Fingerprint takeFingerprint(const FunctionFlow &Flow) {
  Fingerprint Print{static_cast<uint32_t>(Flow.Hash), Flow.Graph, {}};
  ArrayRef<CallBase *> Calls = Flow.IndirectCalls;
  ArrayRef<CallBase *> Operations = Flow.MemoryOperations;
  for (const BasicBlock *Block : Flow.Blocks) {
    auto Take = [&](ArrayRef<CallBase *> &Sites) {
      uint32_t Count = 0;
      for (; !Sites.empty() && Sites.front()->getParent() == Block; ++Count)
        Sites = Sites.drop_front();
      return Count;
    };
    BlockPrint &Own = Print.Blocks.emplace_back(printOf(*Block));
    Own.NumCallSites = Take(Calls);
    Own.NumSizeSites = Take(Operations);
  }
  return Print;
}

} // namespace xpgo
