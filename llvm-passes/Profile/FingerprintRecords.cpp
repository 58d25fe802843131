//===- FingerprintRecords.cpp - Fingerprints as records of a profile ------===//

#include "Profile/FingerprintRecords.h"
#include "Profile/Fingerprint.h"
#include "runtime/Format.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace xpgo {

/// The low bits of a record's hash number its part. All ones mean packed.
static constexpr uint64_t PartMask = (1 << format::FingerprintPartBits) - 1;
/// A value's top byte is its number in the site, from 1, which keeps the values
/// apart and in order. It is never 255: LLVM reserves the highest values.
static constexpr size_t BytesPerValue = 7;
static constexpr size_t ValuesPerSite = 254;

bool isPackedFingerprint(const NamedInstrProfRecord &Record) {
  return (Record.Hash & PartMask) == PartMask &&
         Record.BitmapBytes.size() == 1 &&
         Record.getNumValueSites(IPVK_MemOPSize);
}

bool StoredFingerprint::isIntact() const {
  return fingerprintRecordHash(Bytes) == Hash;
}

bool StoredFingerprint::isIn(const NamedInstrProfRecord &Record) const {
  return !Record.BitmapBytes.empty() && (Record.Hash & ~PartMask) == Hash;
}

NamedInstrProfRecord StoredFingerprint::pack() const {
  // The one bitmap byte is how much the last value holds. Since it is not zero,
  // it also takes the record through llvm-profdata's --sparse.
  uint8_t LastSize = (Bytes.size() - 1) % BytesPerValue + 1;
  NamedInstrProfRecord Record({}, Hash | PartMask, {0}, {LastSize});
  StringRef Rest = Bytes;
  for (uint32_t Site = 0; !Rest.empty(); ++Site) {
    SmallVector<InstrProfValueData, 16> Values;
    for (; !Rest.empty() && Values.size() < ValuesPerSite;
         Rest = Rest.substr(BytesPerValue)) {
      char Word[8] = {};
      copy(Rest.take_front(BytesPerValue), Word);
      Word[BytesPerValue] = static_cast<char>(Values.size() + 1);
      Values.push_back({support::endian::read64le(Word), 0});
    }
    Record.addValueData(IPVK_MemOPSize, Site, Values, nullptr);
  }
  return Record;
}

static std::string unpack(const NamedInstrProfRecord &Record) {
  std::string Bytes;
  for (uint32_t Site : seq(Record.getNumValueSites(IPVK_MemOPSize))) {
    SmallVector<uint64_t, 16> Values;
    for (auto [Value, Count] :
         Record.getValueArrayForSite(IPVK_MemOPSize, Site))
      Values.push_back(Value);
    sort(Values);
    for (uint64_t Value : Values) {
      char Word[8];
      support::endian::write64le(Word, Value);
      Bytes.append(Word, BytesPerValue);
    }
  }
  size_t Unused = BytesPerValue - Record.BitmapBytes[0];
  Bytes.resize(Bytes.size() - std::min(Unused, Bytes.size()));
  return Bytes;
}

SmallVector<StoredFingerprint, 1>
storedFingerprints(ArrayRef<NamedInstrProfRecord> Records) {
  SmallVector<const NamedInstrProfRecord *> Parts;
  for (const NamedInstrProfRecord &Record : Records)
    if (!Record.BitmapBytes.empty())
      Parts.push_back(&Record);
  sort(Parts, [](const auto *Left, const auto *Right) {
    return Left->Hash < Right->Hash;
  });

  SmallVector<StoredFingerprint, 1> Found;
  for (const NamedInstrProfRecord *Part : Parts) {
    if (Found.empty() || !Found.back().isIn(*Part))
      Found.push_back({Part->Hash & ~PartMask, {}});
    StoredFingerprint &Print = Found.back();
    // A sum that llvm-profdata made may have both forms. The packed one is
    // last.
    if (!isPackedFingerprint(*Part))
      Print.Bytes += toStringRef(Part->BitmapBytes);
    else if (Print.Bytes.empty() || !Print.isIntact())
      Print.Bytes = unpack(*Part);
  }
  return Found;
}

} // namespace xpgo
