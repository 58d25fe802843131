//===- Resolvers.h - Let ifunc resolvers call instrumented code -----------===//

#ifndef XPGO_INSTRUMENT_RESOLVERS_H
#define XPGO_INSTRUMENT_RESOLVERS_H

#include "Instrument/RuntimeInterface.h"

namespace xpgo {

/// Makes each resolver start by asking for a thread pointer, which a static
/// program does not have yet, and which functions in other files will read.
void prepareResolvers(llvm::Module &M, const RuntimeInterface &Runtime);

} // namespace xpgo

#endif
