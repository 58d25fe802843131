//===- Lifetime.h - This binary's runtime, between loading and ending -----===//

#ifndef XPGO_RUNTIME_API_LIFETIME_H
#define XPGO_RUNTIME_API_LIFETIME_H

#include "../Process/Binary.h"

extern "C" {
/// Null until it has started, and for good if it had no memory or nothing to
/// count. Referring to it links the part of the runtime that needs Linux.
extern xpgo::runtime::Binary *__xpgo_runtime;
}

namespace xpgo::runtime {

/// Runs \p Request under the process's lock, once it is known which threads are
/// running. Before the runtime's start and after its end, it does nothing.
void control(FunctionRef<void(Binary &)> Request);

} // namespace xpgo::runtime

#endif
