//===- StackNotes.h - Tell the runtime of the program's own stacks --------===//

#ifndef XPGO_INSTRUMENT_STACKNOTES_H
#define XPGO_INSTRUMENT_STACKNOTES_H

#include "Instrument/RuntimeInterface.h"

namespace xpgo {

/// A signal handler that switches stacks leaves an update half made on one of
/// them, where the runtime must be able to find it.
void noteStacks(llvm::Module &M, const RuntimeInterface &Runtime);

} // namespace xpgo

#endif
