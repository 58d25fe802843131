//===- Renewal.cpp - Give the shared shard other bytes --------------------===//

#include "Renewal.h"

namespace xpgo::runtime {

void publish(const Shard &Shared) {
  for (unsigned Part = 0; Part < format::NumRegions; ++Part)
    __atomic_store_n(&__xpgo_shared_distances.To[Part],
                     Shared.Distances.To[Part], __ATOMIC_RELAXED);
}

void ShardRenewal::run(Shard &InUse, Shard &Spare) {
  Old = InUse;
  New = Spare;
  Retiring = &Spare;
  __atomic_store_n(&Renewed, &InUse, __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  finish();
}

void ShardRenewal::finish() {
  if (!Renewed)
    return;
  static_cast<ShardMemory &>(*Renewed) = New;
  static_cast<ShardMemory &>(*Retiring) = Old;
  Retiring->Use = Shard::Retired;
  Renewed->clearCallCaches();
  publish(Renewed->holder());
  __atomic_store_n(&Renewed, nullptr, __ATOMIC_RELEASE);
}

} // namespace xpgo::runtime
