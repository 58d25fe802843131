//===- Counts.cpp - Read and change the counts in a shard -----------------===//

#include "Counts.h"
#include "CallSites.h"
#include <string.h>

using namespace xpgo::format;

namespace xpgo::runtime {

Counts Counts::makeEmpty(const ShardLayout &Layout) {
  Counts Empty(Layout, allocate<char>(Layout.size()));
  if (Empty)
    Layout.format(Empty.Bytes);
  return Empty;
}

Counts Counts::makeBlank(const ShardLayout &Layout) {
  Counts Blank(Layout, allocate<char>(Layout.size()));
  if (Blank)
    Blank.header() = Layout.header();
  return Blank;
}

Counts Counts::copy() const {
  Counts Copy(*Layout, allocate<char>(Layout->size()));
  if (!Copy)
    return Copy;
  pauseEvictions(true);
  pauseCarries(true);
  const auto *From = at<uint64_t>(0);
  auto *To = Copy.at<uint64_t>(0);
  for (size_t Left = Layout->size() / sizeof(*To); Left; --Left, ++To)
    if (uint64_t Word = loadAfresh(*From++)) // Writing would cost a page.
      *To = Word;
  pauseCarries(false);
  pauseEvictions(false);
  return Copy;
}

void Counts::destroy() {
  if (Bytes)
    release(Bytes, Layout->size());
  Bytes = nullptr;
}

static uint64_t growth(uint64_t Now, uint64_t Before) {
  return Now > Before ? Now - Before : 0;
}

bool Counts::canName(uint32_t Id, Counts Source) const {
  return Id & ForeignIdBit ? addName(Source.findForeign(Id)) : Id != 0;
}

bool Counts::addCalls(CallSite &Sum, Counts Source, CallSite &Now,
                      CallSite *Before) const {
  uint64_t Left = growth(totalOf(Now), Before ? totalOf(*Before) : 0);
  if (!Left)
    return false;
  for (const Pair &Target : Now.Targets) {
    auto Id = static_cast<uint32_t>(Target.Value);
    const Pair *Earlier = Before ? findTarget(*Before, Id) : nullptr;
    uint64_t Calls = growth(Target.Count, Earlier ? Earlier->Count : 0);
    if (Calls && Calls <= Left && canName(Id, Source)) {
      addTarget(Sum, Id, Calls);
      Left -= Calls;
    }
  }
  addToCount<OneThread>(Sum.Others[0].Count, Left / 2);
  addToCount<OneThread>(Sum.Others[1].Count, Left - Left / 2);
  return true;
}

bool Counts::add(Counts Now, Counts Before) const {
  bool Added = false;
  auto AddWords = [&](uint64_t *Sum, const uint64_t *New, size_t Count,
                      size_t Stride) {
    size_t Offset = reinterpret_cast<const char *>(New) - Now.Bytes;
    for (size_t Word = 0; Word < Count * Stride; Word += Stride) {
      if (uint64_t Grown = growth(
              New[Word], Before ? Before.at<uint64_t>(Offset)[Word] : 0)) {
        storeCount(Sum[Word], Sum[Word] + Grown);
        Added = true;
      }
    }
  };
  for (const FunctionRecord *Function : Layout->records().all()) {
    AddWords(counters(*Function), Now.counters(*Function),
             Function->NumCounters, 1);
    AddWords(&sizePairs(*Function)->Count, &Now.sizePairs(*Function)->Count,
             numSizePairs(*Function), 2);
    for (uint32_t Site = 0; Site < Function->NumCallSites; ++Site)
      Added |= addCalls(callSite(*Function, Site), Now,
                        Now.callSite(*Function, Site),
                        Before ? &Before.callSite(*Function, Site) : nullptr);
  }
  return addBits(bitmaps(), Now.bitmaps().Begin) || Added;
}

bool Counts::isEmpty() const {
  Counts Sum = makeBlank(*Layout);
  bool Empty = Sum && !Sum.add(*this);
  Sum.destroy();
  return Empty;
}

void Counts::accumulate(Counts Now, Counts Before) {
  if (needsAnnexFor(Now)) {
    if (Counts Wide = widened()) {
      destroy();
      *this = Wide;
    }
  }
  add(Now, Before);
}

void Counts::absorb(Counts &More) {
  if (!Bytes) {
    *this = More;
    More = {};
  } else if (More) {
    accumulate(More, {});
    More.destroy();
  }
}

Counts Counts::widened() const {
  Counts Wide = makeEmpty(Layout->annex());
  if (Wide)
    Wide.add(*this);
  return Wide;
}

bool hasBits(Span<uint8_t> Bits) {
  for (uint8_t Byte : Bits)
    if (Byte)
      return true;
  return false;
}

bool addBits(Span<uint8_t> Sum, const uint8_t *More) {
  bool Added = false;
  for (uint8_t &Byte : Sum) {
    if (uint8_t New = *More++ & ~Byte) {
      Byte |= New;
      Added = true;
    }
  }
  return Added;
}

static void dropBits(uint8_t *Bits, const uint8_t *Taken, size_t Size) {
  for (; Size; --Size, ++Bits)
    if (uint8_t Byte = *Taken++)
      __atomic_and_fetch(Bits, ~Byte, __ATOMIC_RELAXED);
}

void Counts::dropBitmaps(Counts Taken) const {
  dropBits(bitmaps().Begin, Taken.bitmaps().Begin, bitmaps().size());
}

void Counts::readSections() const {
  for (Region Part : ProfileRegions) {
    const RegionExtent &Extent = Layout->records().extent(Part);
    size_t Offset = Layout->offsetOf(Part);
    if (Extent.OwnSize)
      memcpy(Bytes + Offset, reinterpret_cast<const char *>(Extent.Begin),
             Extent.OwnSize);
    if (size_t Size = Extent.StockSection.size())
      memcpy(Bytes + Offset + Extent.OwnSize, Extent.StockSection.Begin, Size);
  }
}

void Counts::dropSectionBitmaps() const {
  const RegionExtent &Extent = Layout->records().extent(Bitmaps);
  const uint8_t *Taken = bitmaps().Begin;
  dropBits(reinterpret_cast<uint8_t *>(Extent.Begin), Taken, Extent.OwnSize);
  dropBits(reinterpret_cast<uint8_t *>(
               const_cast<char *>(Extent.StockSection.Begin)),
           Taken + Extent.OwnSize, Extent.StockSection.size());
}

} // namespace xpgo::runtime
