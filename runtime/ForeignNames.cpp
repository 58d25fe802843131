//===- ForeignNames.cpp - A shard's room for other binaries' functions ----===//
//
// A foreign record has no bitmap, so two fields are free to locate its name.
//
//===----------------------------------------------------------------------===//

#include "Counts.h"
#include <string.h>

namespace xpgo::runtime {

Span<const raw::Record> Counts::foreignRecords() const {
  const auto *Records = at<raw::Record>(header().recordsOffset());
  return {Records + Layout->header().NumRecords, Records + header().NumRecords};
}

ForeignFunction Counts::functionOf(const raw::Record &Foreign) const {
  // It may come from a damaged file or buffer.
  if (Foreign.Spare > Layout->size() ||
      Foreign.Bitmap > Layout->size() - Foreign.Spare)
    return {};
  return {Foreign.NameHash, at<char>(Foreign.Spare),
          static_cast<uint32_t>(Foreign.Bitmap)};
}

ForeignFunction Counts::findForeign(uint32_t Id, Span<uint32_t> Hints) const {
  Span<const raw::Record> All = foreignRecords();
  // A hint is a record's index plus one. Any thread may change it at any time.
  constexpr uint32_t Probes = 4;
  uint32_t *Hint = nullptr;
  for (uint32_t Probe = 0; Probe < Probes && Hints.size(); ++Probe) {
    Hint = &Hints.Begin[(Id + Probe) % Hints.size()];
    uint32_t Number = __atomic_load_n(Hint, __ATOMIC_RELAXED);
    if (!Number)
      break;
    if (Number <= All.size() && All.Begin[Number - 1].Function == Id)
      return functionOf(All.Begin[Number - 1]);
  }
  for (const raw::Record &Record : All) {
    if (Record.Function != Id)
      continue;
    if (Hint)
      __atomic_store_n(Hint, &Record - All.Begin + 1, __ATOMIC_RELAXED);
    return functionOf(Record);
  }
  return {};
}

bool Counts::hasRoom(size_t NumRecords, uint64_t NamesSize) const {
  return header().PaddingBeforeCounters >=
             NumRecords * sizeof(raw::Record) + sizeof(Tag) &&
         header().PaddingAfterBitmaps >= NamesSize;
}

bool Counts::needsAnnexFor(Counts Other) const {
  if (Layout->isAnnex())
    return false;
  size_t NumRecords = 0;
  uint64_t NamesSize = 0;
  for (const raw::Record &Record : Other.foreignRecords()) {
    if (findForeign(Record.Function).Name)
      continue;
    NamesSize += Other.functionOf(Record).entrySize();
    if (!hasRoom(++NumRecords, NamesSize))
      return true;
  }
  return false;
}

bool Counts::addName(const ForeignFunction &Function) const {
  if (!Function.Name)
    return false;
  if (ForeignFunction Known = findForeign(Function.id()); Known.Name)
    return Known.NameHash == Function.NameHash;
  return prepareForeign(Function, header());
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
  Record.Hash = format::ForeignRecordHash;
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
