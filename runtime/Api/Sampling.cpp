//===- Sampling.cpp - How often sampled code counts -----------------------===//
//
// Each thread has a countdown for each checkpoint. A sample weighs as much as
// the arrivals since the one before, so the weights add up to the true number.
//
// The first arrivals are all samples, and then the gaps grow up to the period.
// So code that runs seldom is counted exactly, and a loop that is entered once
// has its entry. Gaps are random, so as not to keep step with the program.
//
//===----------------------------------------------------------------------===//

#include "Sampling.h"
#include "../Format.h"
#include "../Platform/Environment.h"

namespace xpgo::runtime {

/// The mean gap between the samples of a busy checkpoint, or 0 for no samples.
static uint32_t Period = 4000;

bool startSampling(Warnings &Said) {
  constexpr unsigned MaxDigits = 9;
  const char *Given = environment("XPGO_SAMPLE_PERIOD");
  if (!Given)
    return true;
  const char *End = Given;
  uint64_t Number = readNumber(End);
  if (*End || End - Given > MaxDigits)
    Said.say(Warnings::Period, "ignoring XPGO_SAMPLE_PERIOD=", Given,
             "; give a number below a billion, or 0 to turn sampling off");
  else
    Period = Number;
  return Period != 0;
}

} // namespace xpgo::runtime

using namespace xpgo::runtime;

extern "C" uint64_t __xpgo_take_sample(xpgo::format::Countdown *Own,
                                       uint64_t *NumSamples) {
  // A mean gap is at most this share of the arrivals so far.
  constexpr unsigned GrowthBits = 4;
  if (!Period) {
    Own->Left = INT32_MAX;
    return 0;
  }
  uint32_t Weight = Own->Skipped + 1;
  if (Weight > 1)
    ++*NumSamples;
  Own->Arrivals += Weight;
  uint64_t Mean = min<uint64_t>((Own->Arrivals >> GrowthBits) + 1, Period);
  // The address differs between threads and runs. Checkpoints that are reached
  // equally often are sampled together, so that their counts add up.
  uint64_t Random =
      mix(mix(0, Own->Arrivals), reinterpret_cast<uintptr_t>(NumSamples));
  Own->Skipped = (Random >> 32) * (2 * Mean - 1) >> 32;
  Own->Left = static_cast<int32_t>(Own->Skipped);
  return Weight;
}
