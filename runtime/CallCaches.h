//===- CallCaches.h - Let instrumented code count a call inline -----------===//

#ifndef XPGO_RUNTIME_CALLCACHES_H
#define XPGO_RUNTIME_CALLCACHES_H

#include "Format.h"

namespace xpgo::runtime {

void cacheCounter(volatile format::CallCache &Cache, uintptr_t Address,
                  format::CallSite &Site, const format::Pair &Counted);
void uncacheCounter(volatile format::CallCache &Cache,
                    const format::CallSite &Site, const format::Pair &Counted);
/// A target that has a slot was not in the cache.
void noteCollision(format::CallCache &Cache);

} // namespace xpgo::runtime

#endif
