//===- Fingerprints.cpp - The raw profile that describes a build ----------===//

#include "Fingerprints.h"
#include <string.h>

using namespace xpgo::format;

namespace xpgo::runtime {

static raw::Header headerFor(const ShardLayout &Layout) {
  raw::Header Header = raw::smallHeader(Layout.header().Version, sizeof(Tag));
  for (const FunctionRecord *Function : Layout.records().all()) {
    if (!Function->FingerprintSize)
      continue;
    Header.NumRecords +=
        (Function->FingerprintSize - 1) / FingerprintPartSize + 1;
    Header.NumBitmapBytes += Function->FingerprintSize;
    Header.NamesSize += raw::nameEntrySize(Function->NameSize);
  }
  Header.PaddingAfterBitmaps = -Header.NumBitmapBytes % 8;
  Header.CountersDelta = Header.NumRecords * sizeof(raw::Record);
  Header.BitmapsDelta = Header.CountersDelta;
  return Header;
}

size_t Fingerprints::sizeFor(const ShardLayout &Layout) {
  raw::Header Header = headerFor(Layout);
  return Header.NumRecords
             ? alignTo(Header.namesOffset() + Header.NamesSize, pageSize())
             : 0;
}

Fingerprints::Fingerprints(const ShardLayout &Layout)
    : Size(sizeFor(Layout)), Bytes(Size ? allocate<char>(Size) : nullptr) {
  if (!Bytes)
    return;
  raw::Header Header = headerFor(Layout);
  *reinterpret_cast<raw::Header *>(Bytes) = Header;
  reinterpret_cast<Tag *>(Bytes + Header.countersOffset())[-1] = {
      TagMagic, Layout.signature(), Size, Tag::Fingerprints, 0, 0};

  auto *Record =
      reinterpret_cast<raw::Record *>(Bytes + Header.recordsOffset());
  char *Bitmaps = Bytes + Header.countersOffset() + sizeof(uint64_t);
  char *Name = Bytes + Header.namesOffset();
  uintptr_t Delta = Header.CountersDelta;
  size_t Used = 0;
  for (const FunctionRecord *Function : Layout.records().all()) {
    if (!Function->FingerprintSize)
      continue;
    uint64_t Hash = Function->FingerprintHash;
    for (uint32_t Done = 0; Done < Function->FingerprintSize;
         Done += FingerprintPartSize) {
      uint32_t Left = Function->FingerprintSize - Done;
      Record->NameHash = Function->NameHash;
      Record->Hash = Hash++;
      Record->Counters = Delta;
      Record->Bitmap = Delta + Used + Done;
      Record->NumCounters = 1;
      Record->NumBitmapBytes =
          Left < FingerprintPartSize ? Left : FingerprintPartSize;
      ++Record;
      Delta -= sizeof(raw::Record);
    }
    memcpy(Bitmaps + Used, Function->name() + Function->NameSize,
           Function->FingerprintSize);
    Name = raw::writeName(Name, Function->name(), Function->NameSize) +
           Function->NameSize;
    Used += Function->FingerprintSize;
  }
}

} // namespace xpgo::runtime
