//===- Renewal.h - Give the shared shard other bytes ----------------------===//
//
// With atomic or relaxed counters, no one thread can say that the shard is not
// being updated. So it never returns to the file at the same address. Functions
// that are entered later count in a spare one, and older frames in memory.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_RENEWAL_H
#define XPGO_RUNTIME_RENEWAL_H

#include "Shard.h"

namespace xpgo::runtime {

/// Linked only if some object has atomic or relaxed counters.
extern "C" XPGO_OPTIONAL format::Distances __xpgo_shared_distances;

/// Tells instrumented code where \p Shared is.
void publish(const Shard &Shared);

/// It is written down first, so that the child of a fork can finish it.
class ShardRenewal {
public:
  /// \p Spare retires with the old bytes.
  void run(Shard &InUse, Shard &Spare);
  void finish();

private:
  Shard *Renewed = nullptr;
  Shard *Retiring = nullptr;
  ShardMemory Old, New;
};

} // namespace xpgo::runtime

#endif
