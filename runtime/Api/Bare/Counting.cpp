//===- Counting.cpp - The slow paths of instrumented code -----------------===//

#include "../../Counts/CallSites.h"
#include "Host.h"

using namespace xpgo::format;
using namespace xpgo::runtime;

const Host *xpgo::runtime::CurrentHost;
bool xpgo::runtime::AreSectionsTouched;

static void countValue(uint64_t Value, const void *Record, uint32_t Site,
                       uint64_t Times) {
  if (host() && host()->CountValue(Value, Record, Site, Times))
    return;
  // xpgo's code counts sizes itself, and stock Clang's has no sites here.
  const auto &Caller = *static_cast<const FunctionRecord *>(Record);
  if (Caller.Magic != RecordMagic)
    return;
  AreSectionsTouched = true;
  countSharedCalls(*reinterpret_cast<CallSite *>(callSitePlace(Caller, Site)),
                   *reinterpret_cast<CallCache *>(callCachePlace(Caller, Site)),
                   Value, Times);
}

extern "C" {

/// Those of the shard that atomic and relaxed counters share.
Distances __xpgo_shared_distances;

extern constexpr auto __xpgo_size_ranges = [] {
  struct alignas(8) {
    uint8_t Words[SizeSite::LastRange + 1];
  } Table = {};
  for (uint32_t Size = 0; Size <= SizeSite::LastRange; ++Size)
    Table.Words[Size] = 2 * SizeSite::rangeOf(Size);
  return Table;
}();

/// The caller may be an ifunc resolver, so only a host may call libc.
const Distances *__xpgo_attach_thread(volatile Distances *ThreadLocalCopy,
                                      const void *ThreadPointer) {
  static constexpr Distances InSections = {};
  const Distances *Found = host() ? host()->FindShard(ThreadPointer) : nullptr;
  if (!Found) {
    AreSectionsTouched = true;
    return &InSections;
  }
  // The counters come last: a signal handler takes them to vouch for the rest.
  for (unsigned Part = NumRegions; ThreadLocalCopy && Part--;)
    ThreadLocalCopy->To[Part] = Found->To[Part];
  return Found;
}

/// Stock Clang's objects pass their own kind of record, and number their size
/// sites after their call sites.
void __llvm_profile_instrument_target(uint64_t Value, void *Record,
                                      unsigned Site) {
  countValue(Value, Record, Site, 1);
}

void __llvm_profile_instrument_memop(uint64_t Size, void *Record,
                                     unsigned Site) {
  countValue(Size, Record, Site, 1);
}

void __llvm_profile_instrument_target_value(uint64_t Value, void *Record,
                                            unsigned Site, uint64_t Times) {
  countValue(Value, Record, Site, Times);
}
}
