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
static SmallVector<size_t> hashTails(const MachineBasicBlock &Block,
                                     hash_code WhatFollows) {
  SmallVector<size_t> Hashes;
  for (const MachineInstr &I : reverse(Block))
    if (!I.isMetaInstruction() && !I.isBranch())
      Hashes.push_back(
          WhatFollows = hash_combine(
              WhatFollows, MachineInstrExpressionTrait::getHashValue(&I)));
  return Hashes;
}

using TailTable = DenseMap<const MachineBasicBlock *, SmallVector<size_t>>;

/// Equal successors become one, so they count by their contents.
static TailTable hashAllTails(const MachineFunction &MF) {
  DenseMap<const MachineBasicBlock *, size_t> Contents;
  for (const MachineBasicBlock &Block : MF) {
    hash_code Successors =
        hash_combine_range(Block.succ_begin(), Block.succ_end());
    SmallVector<size_t> Own = hashTails(Block, Successors);
    Contents[&Block] = Own.empty() ? size_t(Successors) : Own.back();
  }
  auto ContentsOf = [&](auto *Next) { return Contents.lookup(Next); };
  TailTable Tails;
  for (const MachineBasicBlock &Block : MF) {
    auto Next = map_range(Block.successors(), ContentsOf);
    Tails[&Block] =
        hashTails(Block, hash_combine_range(Next.begin(), Next.end()));
  }
  return Tails;
}

void keepHotTailsApart(MachineFunction &MF,
                       const MachineBlockFrequencyInfo &Frequencies) {
  const TailTable Tails = hashAllTails(MF);
  std::unordered_map<size_t, unsigned> NumSharing;
  SmallVector<std::pair<uint64_t, MachineBasicBlock *>> Hot;
  unsigned MergedSize = 0;
  uint64_t HotCount = hotCountOf(MF.getFunction());
  for (MachineBasicBlock &Block : MF) {
    MergedSize += sizeOf(Block);
    for (size_t Tail : Tails.at(&Block))
      MergedSize -= ++NumSharing[Tail] > 1;
    if (auto Runs = Frequencies.getBlockProfileCount(&Block); Runs >= HotCount)
      Hot.emplace_back(*Runs, &Block);
  }
  DenseMap<const MachineBasicBlock *, unsigned> NumShared;
  for (const MachineBasicBlock &Block : MF)
    NumShared[&Block] = count_if(
        Tails.at(&Block), [&](size_t Tail) { return NumSharing[Tail] > 1; });

  Allowance Growth(MergedSize);
  stable_sort(Hot,
              [](auto Left, auto Right) { return Left.first > Right.first; });
  for (MachineBasicBlock *Block : make_second_range(Hot)) {
    unsigned Cost = NumShared[Block];
    // A block that would have vanished keeps its predecessors apart too.
    if (Cost == Tails.at(Block).size())
      for (const MachineBasicBlock *Before : Block->predecessors())
        Cost += NumShared[Before];
    if (NumShared[Block] && Growth.spend(Cost))
      for (MachineInstr &I : *Block)
        I.setFlag(MachineInstr::NoMerge);
  }
}

} // namespace xpgo
