//===- Snapshot.cpp - A shard's counts at one moment, packed --------------===//

#include "Snapshot.h"

using namespace xpgo::format;

namespace xpgo::runtime {

/// Visits each word that counting may change. They come in runs, and \p Visit
/// is given a run's first word, length and stride.
template <typename Visitor>
static void forEachRun(Counts Shard, Visitor Visit) {
  const ShardLayout &Layout = Shard.layout();
  Visit(reinterpret_cast<uint64_t *>(Shard.bytes() + Layout.offsetOf(Counters)),
        Layout.header().NumCounters, 1);
  for (const FunctionRecord *Function : Layout.records().all()) {
    if (!Function->uses(Values))
      break;
    Visit(reinterpret_cast<uint64_t *>(&Shard.callSite(*Function, 0)),
          Function->NumCallSites * sizeof(CallSite) / 8, 1);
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
  forEachRun(Source, [&](const uint64_t *Word, size_t Length, size_t Stride) {
    for (; Length; --Length, Word += Stride) {
      // The shard is not in any cache, and hardware stops at a page's end.
      __builtin_prefetch(Word + 256);
      if (uint64_t Count = *Word) {
        Out = pack(pack(Out, Word - Last), Count);
        Last = Word;
      }
    }
  });
  destroy();
  Bytes = Begin;
  Size = Out - Begin;
  Capacity = Needed;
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
  forEachRun(Shard, [&](uint64_t *Word, size_t Length, size_t Stride) {
    for (; Length; --Length, Word += Stride) {
      uint64_t Count = 0;
      if (Word == Next) {
        Count = unpack(In);
        Next = After(Word);
      }
      if (*Word != Count) // Writing would cost a page.
        *Word = Count;
    }
  });
  Shard.dropBitmaps(Shard);
}

} // namespace xpgo::runtime
