//===- Hosting.cpp - Serve the functions of Api/Bare on Linux -------------===//

#include "Hosting.h"
#include "../Counts/Buffers.h"
#include "../Counts/ForeignNames.h"
#include "../Counts/Skeleton.h"
#include "Lifetime.h"

namespace xpgo::runtime {

static const format::Distances *findShard(const void *ThreadPointer) {
  Shard *Own = __xpgo_runtime->shardOfCaller(ThreadPointer);
  return Own ? &Own->distances() : nullptr;
}

static bool countValue(uint64_t Value, const void *Record, uint32_t Site,
                       uint64_t Times) {
  Binary &Own = *__xpgo_runtime;
  const auto *Caller = static_cast<const FunctionRecord *>(Record);
  if (Caller->Magic != format::RecordMagic)
    Caller = Own.Stock.standInFor(Record);
  return Caller && Own.countValue(Value, *Caller, Site, Times);
}

static bool addTo(Counts Sum) {
  bool Done = false;
  control([&](Binary &Own) { Done = Own.Profile.addTo(Sum); });
  return Done;
}

static bool takeBuffer(Span<const char> Buffer, bool Adds) {
  bool Done = false;
  control([&](Binary &Own) {
    size_t Size = Buffer.size();
    Pages Aligned(reinterpret_cast<uintptr_t>(Buffer.Begin) % 8 ? Size : 0);
    if (Aligned.Bytes) {
      copyBytes(Aligned.Bytes, Buffer.Begin, Size);
      Buffer = {Aligned.Bytes, Aligned.Bytes + Size};
    }
    auto AddAll = [&](Counts Sum) {
      return readBuffer(Own.Shape, Buffer, [&](Counts Shard, Counts Baseline) {
        copyForeignNames(Sum, Shard);
        Transfer(Shard, Baseline, Sum, Transfer::Keep).all();
      });
    };
    Done = !Aligned.isMissing() && readBuffer(Own.Shape, Buffer, {}) &&
           (!Adds || Own.Profile.add(AddAll));
  });
  return Done;
}

static Counts inspect(bool Refreshes) {
  auto Refresh = [](Binary &Own) {
    Pages &Sum = Own.Inspected;
    if (Sum.isMissing() && Sum.provide())
      writeSkeleton(Own.Shape, Sum.Bytes);
    if (Counts View(Own.Shape, Sum.Bytes); View) {
      Transfer(View, {}, {}, Transfer::Rewind).all();
      Own.Profile.addTo(View);
      markInitialized(Sum.Bytes, Sum.Size);
    }
  };
  if (Refreshes || !__xpgo_runtime->Inspected.Bytes)
    control(Refresh);
  return {__xpgo_runtime->Shape, __xpgo_runtime->Inspected.Bytes};
}

void becomeHost() {
  static constexpr Host Linux = {
      findShard,
      countValue,
      []() -> const Layout & { return __xpgo_runtime->Shape; },
      addTo,
      takeBuffer,
      [] { control([](Binary &Own) { Own.Profile.reset(); }); },
      inspect};
  __atomic_store_n(&CurrentHost, &Linux, __ATOMIC_RELEASE);
}

} // namespace xpgo::runtime
