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
  // By whole words, so that another thread's update is never seen in part.
  const volatile uintptr_t *From = at<uintptr_t>(0);
  auto *To = Copy.at<uintptr_t>(0);
  for (size_t Left = Layout->size() / sizeof(*To); Left; --Left, ++To)
    if (uintptr_t Word = *From++) // Writing would cost a page.
      *To = Word;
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

static uint64_t totalOf(const CallSite &Site) {
  uint64_t Total = Site.Others[0].Count + Site.Others[1].Count;
  for (const Pair &Target : Site.Targets)
    Total += Target.Count;
  return Total;
}

bool Counts::canName(uint32_t Id, Counts Source) const {
  if (!(Id & ForeignFunction::IdBit))
    return Id != 0;
  ForeignFunction Wanted = Source.findForeign(Id);
  if (ForeignFunction Known = findForeign(Id); Known.Name)
    return Known.NameHash == Wanted.NameHash;
  return Wanted.Name && prepareForeign(Wanted, header());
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
    if (Calls && Calls <= Left && canName(Id, Source) &&
        addTarget(Sum, Id, Calls))
      Left -= Calls;
  }
  Sum.Others[0].Count += Left / 2;
  Sum.Others[1].Count += Left - Left / 2;
  return true;
}

bool Counts::add(Counts Now, Counts Before) const {
  bool Added = false;
  auto AddWords = [&](size_t Offset, size_t Count, size_t Stride) {
    for (; Count; --Count, Offset += Stride) {
      if (uint64_t Grown = growth(*Now.at<uint64_t>(Offset),
                                  Before ? *Before.at<uint64_t>(Offset) : 0)) {
        *at<uint64_t>(Offset) += Grown;
        Added = true;
      }
    }
  };
  for (const FunctionRecord *Function : Layout->records().all()) {
    AddWords(Layout->offsetOf(*Function, Counters), Function->NumCounters,
             sizeof(uint64_t));
    AddWords(Layout->offsetOf(*Function, Values) +
                 valueLayoutOf(*Function).SizeSites + offsetof(Pair, Count),
             numSizePairs(*Function), sizeof(Pair));
    for (uint32_t Site = 0; Site < Function->NumCallSites; ++Site)
      Added |= addCalls(callSite(*Function, Site), Now,
                        Now.callSite(*Function, Site),
                        Before ? &Before.callSite(*Function, Site) : nullptr);
  }

  size_t Bits = Layout->offsetOf(Bitmaps);
  for (size_t End = Bits + Layout->header().NumBitmapBytes; Bits < End;
       ++Bits) {
    Added |= (*Now.at<uint8_t>(Bits) & ~*at<uint8_t>(Bits)) != 0;
    *at<uint8_t>(Bits) |= *Now.at<uint8_t>(Bits);
  }
  return Added;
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

// A foreign record has no bitmap, so two fields are free to locate its name.

ForeignFunction Counts::findForeign(uint32_t Id) const {
  const auto *Records = at<raw::Record>(header().recordsOffset());
  for (size_t Index = Layout->header().NumRecords; Index < header().NumRecords;
       ++Index)
    if (const raw::Record &Record = Records[Index]; Record.Function == Id)
      return {Record.NameHash, at<char>(Record.Spare),
              static_cast<uint32_t>(Record.Bitmap)};
  return {};
}

bool Counts::hasRoomFor(const ForeignFunction &Function) const {
  return header().PaddingBeforeCounters >= sizeof(raw::Record) + sizeof(Tag) &&
         header().PaddingAfterBitmaps >= Function.entrySize();
}

bool Counts::prepareForeign(const ForeignFunction &Function,
                            raw::Header &Updated) const {
  if (!hasRoomFor(Function))
    return false;
  uint64_t NameSize = Function.entrySize();
  char *Entry = at<char>(Updated.namesOffset() - NameSize);
  memset(Entry, 0, NameSize);

  raw::Record Record = Layout->emptyRecord(Updated.NumRecords);
  Record.NameHash = Function.NameHash;
  Record.Hash = ForeignRecordHash;
  Record.Function = Function.id();
  Record.Spare =
      raw::writeName(Entry, Function.Name, Function.NameSize) - Bytes;
  Record.Bitmap = Function.NameSize;
  at<raw::Record>(Updated.recordsOffset())[Updated.NumRecords++] = Record;
  Updated.PaddingBeforeCounters -= sizeof(Record);
  Updated.PaddingAfterBitmaps -= NameSize;
  Updated.NamesSize += NameSize;
  return true;
}

} // namespace xpgo::runtime
