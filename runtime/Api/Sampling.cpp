//===- Sampling.cpp - How often sampled code counts -----------------------===//
//
// The arrivals at a checkpoint are cut into spans. One arrival of each span, at
// a random place, is a sample and weighs as much as the span. So the counts are
// right on average whenever a thread ends, and cannot keep step with it.
//
// Spans grow up to the period. They start at one arrival, unless the profile
// expects many. So code that runs seldom is counted exactly, and a loop that is
// entered once has its entry.
//
//===----------------------------------------------------------------------===//

#include "Sampling.h"
#include "../Format.h"
#include "../Platform/Environment.h"
#include "../Platform/Thread.h"
#include "../Process/Fork.h"

namespace xpgo::runtime {

/// The longest span, or 0 for no samples.
static uint32_t Period = 20'000;
static uint64_t Seed;
/// A span is no longer than the arrivals so far, divided by this.
static constexpr uint32_t MinSpansSoFar = 8;

static void reseed() { Seed = processId(); }

bool startSampling(Warnings &Said) {
  reseed();
  runInChildren(reseed);
  if (const char *Given = environment("XPGO_SAMPLE_PERIOD");
      Given && !readSetting(Given, Period))
    Said.say(Warnings::Period, "ignoring XPGO_SAMPLE_PERIOD=", Given,
             "; give a number below a billion, or 0 to turn sampling off");
  return Period != 0;
}

/// Spans soon grow by equal steps, so samples go as the square root of the
/// arrivals: busier code is known better, and the rest costs little.
static uint32_t nextSpan(const format::Countdown &Own) {
  constexpr uint32_t MaxStep = 32;
  uint32_t Longest = max(Own.Arrivals / MinSpansSoFar, 1U);
  return min(min(Longest, Own.Span + MaxStep), Period);
}

/// Returns the place of its sample.
static uint32_t openSpan(format::Countdown &Own, uint64_t &NumSamples) {
  Own.Span = nextSpan(Own);
  Own.Arrivals += min(Own.Span, UINT32_MAX - Own.Arrivals);
  if (Own.Span > 1)
    ++NumSamples;
  // The number goes on from one thread of a shard to the next.
  uint64_t Random = mix(
      mix(mix(Seed, NumSamples), reinterpret_cast<uintptr_t>(&NumSamples)), 0);
  uint32_t Place = (Random >> 32) * Own.Span >> 32;
  Own.Rest = Own.Span - 1 - Place;
  return Place;
}

} // namespace xpgo::runtime

using namespace xpgo::runtime;

/// Restarts \p Own, and returns the weight.
extern "C" uint64_t __xpgo_take_sample(xpgo::format::Countdown *Own,
                                       uint64_t *NumSamples,
                                       uint32_t FirstSpan) {
  if (!Period) {
    Own->Left = INT32_MAX;
    return 0;
  }
  if (!Own->Span) {
    Own->Span = min(FirstSpan, Period);
    Own->Arrivals = min(Own->Span, UINT32_MAX / MinSpansSoFar) * MinSpansSoFar;
    if (uint32_t Place = openSpan(*Own, *NumSamples)) {
      Own->Left = static_cast<int32_t>(Place - 1);
      return 0;
    }
  }
  uint32_t Weight = Own->Span, Rest = Own->Rest;
  Own->Left = static_cast<int32_t>(Rest + openSpan(*Own, *NumSamples));
  return Weight;
}
