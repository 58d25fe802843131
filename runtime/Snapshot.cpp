//===- Snapshot.cpp - A shard's counts at one moment, packed --------------===//

#include "Snapshot.h"
#include "SiteRewrite.h"
#include <string.h>

using namespace xpgo::format;

namespace xpgo::runtime {

constexpr size_t SiteWords = sizeof(CallSite) / 8;

/// Visits each word that counting may change, in order. \p Visit is given a
/// run's first word, length and stride, and \p VisitSite each call site.
template <typename Visitor, typename SiteVisitor>
static void forEachRun(Counts Shard, Visitor Visit, SiteVisitor VisitSite) {
  const ShardLayout &Layout = Shard.layout();
  Visit(reinterpret_cast<uint64_t *>(Shard.bytes() + Layout.offsetOf(Counters)),
        Layout.header().NumCounters, 1);
  for (const FunctionRecord *Function : Layout.records().all()) {
    if (!Function->uses(Values))
      break;
    CallSite *Sites = &Shard.callSite(*Function, 0);
    for (uint32_t Site = 0; Site < Function->NumCallSites; ++Site)
      VisitSite(Sites[Site]);
    Visit(&Shard.sizePairs(*Function)->Count, numSizePairs(*Function), 2);
  }
}

static uint8_t *pack(uint8_t *Out, uint64_t Number) {
  for (; Number >= 0x80; Number >>= 7)
    *Out++ = Number | 0x80;
  *Out++ = Number;
  return Out;
}

static uint64_t unpack(const uint8_t *&In) {
  uint64_t Number = 0;
  for (unsigned Shift = 0;; Shift += 7) {
    Number |= uint64_t{*In & 0x7fU} << Shift;
    if (*In++ < 0x80)
      return Number;
  }
}

bool Snapshot::take(Counts Source) {
  // Eight bytes become at most eleven.
  size_t Needed = Source.layout().size() / 8 * 11;
  auto *Begin = allocate<uint8_t>(Needed);
  if (!Begin)
    return false;
  uint8_t *Out = Begin;
  const auto *Last = reinterpret_cast<const uint64_t *>(Source.bytes());
  auto Take = [&](const uint64_t *Word, size_t Length, size_t Stride) {
    for (; Length; --Length, Word += Stride) {
      // The shard is not in any cache, and hardware stops at a page's end.
      __builtin_prefetch(Word + 256);
      if (uint64_t Count = *Word) {
        Out = pack(pack(Out, Word - Last), Count);
        Last = Word;
      }
    }
  };
  forEachRun(Source, Take, [&](const CallSite &Site) {
    Take(reinterpret_cast<const uint64_t *>(&Site), SiteWords, 1);
  });
  destroy();
  Bytes = Begin;
  Size = Out - Begin;
  Capacity = Needed;
  return true;
}

bool Snapshot::assign(const Snapshot &Other) {
  auto *Copy = allocate<uint8_t>(Other.Size);
  if (!Copy && Other.Size)
    return false;
  destroy();
  Bytes = Copy;
  Size = Capacity = Other.Size;
  if (Size)
    memcpy(Bytes, Other.Bytes, Size);
  return true;
}

void Snapshot::destroy() {
  release(Bytes, Capacity);
  *this = {};
}

void Snapshot::restore(Counts Shard) const {
  const uint8_t *In = Bytes;
  auto After = [&](const uint64_t *Last) {
    return In < Bytes + Size ? Last + unpack(In) : nullptr;
  };
  const uint64_t *Next = After(reinterpret_cast<uint64_t *>(Shard.bytes()));
  auto Earlier = [&](const uint64_t *Word) -> uint64_t {
    if (Word != Next)
      return 0;
    uint64_t Count = unpack(In);
    Next = After(Word);
    return Count;
  };
  auto RestoreRun = [&](uint64_t *Word, size_t Length, size_t Stride) {
    for (; Length; --Length, Word += Stride)
      if (uint64_t Count = Earlier(Word); *Word != Count)
        storeCount(*Word, Count); // Always writing would cost a page.
  };
  forEachRun(Shard, RestoreRun, [&](CallSite &Site) {
    uint64_t Wanted[SiteWords];
    for (size_t Word = 0; Word < SiteWords; ++Word)
      Wanted[Word] = Earlier(reinterpret_cast<uint64_t *>(&Site) + Word);
    rewrite(Site, __builtin_bit_cast(CallSite, Wanted), [](uint64_t &) {});
  });
  Shard.dropBitmaps(Shard);
}

} // namespace xpgo::runtime
