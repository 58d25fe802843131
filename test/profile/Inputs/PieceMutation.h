#ifndef XPGO_TEST_PIECEMUTATION_H
#define XPGO_TEST_PIECEMUTATION_H

#include "RandomFunction.h"

namespace xpgo {

/// Damages one piece of a sound raw file at a time. Fails if that costs counts of pieces that do not
/// depend on it, or if the sum is not a sound profile.
llvm::Error mutatePieces(Random &Dice, llvm::StringRef Bytes, uint64_t Rounds);

} // namespace xpgo

#endif
