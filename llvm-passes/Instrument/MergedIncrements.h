//===- MergedIncrements.h - Make one add of neighbouring increments -------===//

#ifndef XPGO_INSTRUMENT_MERGEDINCREMENTS_H
#define XPGO_INSTRUMENT_MERGEDINCREMENTS_H

namespace llvm {
class Function;
} // namespace llvm

namespace xpgo {

void mergeIncrements(llvm::Function &F);

} // namespace xpgo

#endif
