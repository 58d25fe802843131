//===- ForeignCache.h - The ids of other binaries' functions --------------===//

#ifndef XPGO_RUNTIME_PROCESS_FOREIGNCACHE_H
#define XPGO_RUNTIME_PROCESS_FOREIGNCACHE_H

#include "../Format.h"

namespace xpgo::runtime {

/// Each shard has one, which spares its calls the process's lock. All zero is
/// empty, and it may be zeroed at any time. Adding needs that lock.
class ForeignCache {
public:
  bool find(uintptr_t Address, uint32_t &Id) const {
    for (uint32_t Probe = 0; Probe < NumProbes; ++Probe) {
      const Entry &Each = Entries[indexOf(Address, Probe)];
      if (__atomic_load_n(&Each.Address, __ATOMIC_ACQUIRE) != Address)
        continue;
      Id = __atomic_load_n(&Each.Id, __ATOMIC_ACQUIRE);
      return __atomic_load_n(&Each.Address, __ATOMIC_RELAXED) == Address;
    }
    return false;
  }

  void add(uintptr_t Address, uint32_t Id) {
    uint32_t Probe = 0;
    while (Probe + 1 < NumProbes && Entries[indexOf(Address, Probe)].Address)
      ++Probe;
    Entry &Chosen = Entries[indexOf(Address, Probe)];
    __atomic_store_n(&Chosen.Address, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&Chosen.Id, Id, __ATOMIC_RELEASE);
    __atomic_store_n(&Chosen.Address, Address, __ATOMIC_RELEASE);
  }

private:
  static constexpr uint32_t IndexBits = 12, NumProbes = 8;
  static uint32_t indexOf(uintptr_t Address, uint32_t Probe) {
    return (format::hashAddress(Address, IndexBits) + Probe) % (1 << IndexBits);
  }

  struct Entry {
    uintptr_t Address;
    uint32_t Id;
  } Entries[1 << IndexBits];
};

} // namespace xpgo::runtime

#endif
