//===- Sampling.h - How often sampled code counts -------------------------===//

#ifndef XPGO_RUNTIME_API_SAMPLING_H
#define XPGO_RUNTIME_API_SAMPLING_H

#include "../Platform/Warnings.h"

namespace xpgo::runtime {

/// Reads XPGO_SAMPLE_PERIOD, and returns false if that turns sampling off.
bool startSampling(Warnings &Said);

} // namespace xpgo::runtime

#endif
