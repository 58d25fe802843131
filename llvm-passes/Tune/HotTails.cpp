//===- HotTails.cpp - Keep hot blocks from being merged by their tails ----===//
//
// When blocks end in the same instructions, LLVM keeps one copy and makes the
// others jump to it, however hot they are.
//
// 1. Hash every tail of every block, to see how much of it could be merged.
// 2. Forbid that for the hottest blocks, until the function has grown by its
//    share.
//
//===----------------------------------------------------------------------===//

#include "Tune/HotTails.h"
#include "Tune/Allowance.h"
#include "Tune/HotCount.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include <unordered_map>

using namespace llvm;

namespace xpgo {

/// From the shortest tail to the whole block.
static SmallVector<size_t> hashTails(const MachineBasicBlock &Block) {
  SmallVector<size_t> Hashes;
  hash_code Tail = hash_combine_range(Block.successors());
  for (const MachineInstr &I : reverse(Block)) {
    if (I.isMetaInstruction() || I.isBranch())
      continue;
    Tail = hash_combine(Tail, MachineInstrExpressionTrait::getHashValue(&I));
    Hashes.push_back(Tail);
  }
  return Hashes;
}

void keepHotTailsApart(MachineFunction &MF,
                       const MachineBlockFrequencyInfo &Frequencies) {
  std::unordered_map<size_t, unsigned> NumSharing;
  SmallVector<std::pair<uint64_t, MachineBasicBlock *>> Hot;
  unsigned MergedSize = 0;
  uint64_t HotCount = hotCountOf(MF.getFunction());
  for (MachineBasicBlock &Block : MF) {
    MergedSize += sizeOf(Block);
    for (size_t Tail : hashTails(Block))
      MergedSize -= ++NumSharing[Tail] > 1;
    if (auto Runs = Frequencies.getBlockProfileCount(&Block); Runs >= HotCount)
      Hot.emplace_back(*Runs, &Block);
  }

  Allowance Growth(MergedSize);
  stable_sort(Hot,
              [](auto Left, auto Right) { return Left.first > Right.first; });
  for (MachineBasicBlock *Block : make_second_range(Hot))
    if (Growth.spend(count_if(hashTails(*Block), [&](size_t Tail) {
          return NumSharing[Tail] > 1;
        })))
      for (MachineInstr &I : *Block)
        I.setFlag(MachineInstr::NoMerge);
}

} // namespace xpgo
