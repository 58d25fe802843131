//===- Fingerprints.cpp - The raw profile that describes a build ----------===//

#include "Fingerprints.h"

using namespace xpgo::format;

namespace xpgo::runtime {

Fingerprints::Fingerprints(const Layout &Shape)
    : Shape(Shape), Header(raw::emptyHeader(Shape.header().Version)) {
  Shape.records().forEach([&](const FunctionRecord &Function) {
    if (!Function.FingerprintSize)
      return;
    Header.NumRecords +=
        (Function.FingerprintSize - 1) / FingerprintPartSize + 1;
    Header.NumBitmapBytes += Function.FingerprintSize;
    Header.NamesSize += raw::nameEntrySize(Function.NameSize);
  });
  Header.PaddingBeforeCounters = sizeof(Tag);
  Header.NumCounters = 1;
  Header.PaddingAfterBitmaps = -Header.NumBitmapBytes % 8;
  Header.NamesSize = alignTo(Header.NamesSize, 8);
  Header.CountersDelta = Header.NumRecords * sizeof(raw::Record);
  Header.BitmapsDelta = Header.CountersDelta;
}

void Fingerprints::write(char *Profile) const {
  if (!size())
    return;
  *reinterpret_cast<raw::Header *>(Profile) = Header;
  reinterpret_cast<Tag *>(Profile + Header.countersOffset())[-1] = {
      Tag::CurrentMagic,      Shape.signature(), size(),
      /*BaselineDistance=*/0, Tag::Fingerprints, /*IsFollowed=*/0,
      /*HasRecords=*/1,       Tag::Unused};

  auto *Record =
      reinterpret_cast<raw::Record *>(Profile + Header.recordsOffset());
  char *Bitmaps = Profile + Header.countersOffset() + sizeof(uint64_t);
  char *Name = Profile + Header.namesOffset();
  uintptr_t Delta = Header.CountersDelta;
  size_t Used = 0;
  Shape.records().forEach([&](const FunctionRecord &Function) {
    uint32_t Size = Function.FingerprintSize;
    if (!Size)
      return;
    uint64_t Hash = Function.fingerprintHash();
    for (uint32_t Done = 0; Done < Size; Done += FingerprintPartSize) {
      Record->NameHash = Function.NameHash;
      Record->Hash = Hash++;
      Record->Counters = Delta;
      Record->Bitmap = Delta + Used + Done;
      Record->NumCounters = 1;
      Record->NumBitmapBytes = min(Size - Done, FingerprintPartSize);
      ++Record;
      Delta -= sizeof(raw::Record);
    }
    copyBytes(Bitmaps + Used, Function.fingerprint(), Size);
    Used += Size;
    Name = raw::writeNameSize(Name, Function.NameSize);
    copyBytes(Name, Function.name(), Function.NameSize);
    Name += Function.NameSize;
  });
}

} // namespace xpgo::runtime
