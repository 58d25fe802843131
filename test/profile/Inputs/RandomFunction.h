// A random function, with the true counts of random walks through it.

#ifndef XPGO_TEST_RANDOMFUNCTION_H
#define XPGO_TEST_RANDOMFUNCTION_H

#include "Profile/Fingerprint.h"
#include "Profile/FunctionProfile.h"
#include <random>

struct Random {
  explicit Random(uint64_t Seed) : Engine(Seed) {}
  uint64_t below(uint64_t Limit) { return Engine() % Limit; }
  std::mt19937_64 Engine;
};

struct RandomFunction {
  /// With \p Leaky, walks may also end inside a block.
  RandomFunction(Random &Dice, uint32_t NumBlocks, bool Leaky);

  /// The same function with a new block, which has a branch, on a few edges.
  /// \p Origins gets each block's former number, or UINT32_MAX.
  xpgo::Fingerprint edited(Random &Dice, unsigned NumEdits, std::vector<uint32_t> &Origins) const;

  xpgo::Fingerprint Print;
  xpgo::FlowCounts Truth;
  std::vector<uint64_t> Counters;
  std::vector<uint64_t> Leaks;
};

#endif
