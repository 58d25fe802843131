//===- ProfileSum.cpp - Add profiles together -----------------------------===//

#include "Profile/ProfileSum.h"
#include "Profile/FormatCheck.h"
#include "Profile/IndexedProfile.h"
#include "Profile/RawCheck.h"
#include "Profile/RecordCheck.h"

using namespace llvm;

namespace xpgo {

static std::unique_ptr<MemoryBuffer> view(StringRef Bytes) {
  return MemoryBuffer::getMemBuffer(Bytes, "",
                                    /*RequiresNullTerminator=*/false);
}

/// Shards list every slot of a site. Keeps the used ones, each value once.
static void compactSites(InstrProfRecord &Record) {
  if (!Record.getNumValueKinds())
    return;
  InstrProfRecord Compact(std::move(Record.Counts),
                          std::move(Record.BitmapBytes));
  SmallVector<InstrProfValueData, 32> Values;
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    Compact.reserveSites(Kind, Record.getNumValueSites(Kind));
    for (uint32_t Site = 0; Site < Record.getNumValueSites(Kind); ++Site) {
      Values.clear();
      for (InstrProfValueData Slot : Record.getValueArrayForSite(Kind, Site)) {
        if (!Slot.Count)
          continue;
        // Unnamed calls stay apart: as one big entry they would end stock
        // Clang's search for targets to promote.
        auto *Same = find_if(Values, [&](InstrProfValueData Kept) {
          return Kept.Value == Slot.Value;
        });
        if (Same == Values.end() || (!Slot.Value && Kind != IPVK_MemOPSize))
          Values.push_back(Slot);
        else
          Same->Count += Slot.Count;
      }
      Compact.addValueData(Kind, Site, Values, nullptr);
    }
  }
  Record = std::move(Compact);
}

void ProfileSum::addKind(InstrProfKind Kind) {
  if (Kind != InstrProfKind::Unknown)
    MixesKinds |= errorToBool(Writer.mergeProfileKind(Kind));
}

void ProfileSum::noteClash(Error Problem) {
  NumClashes += errorToBool(std::move(Problem));
}

Error ProfileSum::add(ParsedProfile Profile) {
  if (Profile.Records.empty())
    return createStringError("it holds no functions");
  if (Error Problem = checkRecords(Profile.Records, Profile.Kind))
    return Problem;
  addKind(Profile.Kind);
  for (NamedInstrProfRecord &Record : Profile.Records) {
    compactSites(Record);
    Writer.addRecord(std::move(Record),
                     [&](Error Problem) { noteClash(std::move(Problem)); });
  }
  return Error::success();
}

void ProfileSum::add(ProfileSum &&Other) {
  addKind(Other.Writer.getProfileKind());
  MixesKinds |= Other.MixesKinds;
  NumClashes += Other.NumClashes;
  Writer.mergeRecordsFromWriter(std::move(Other.Writer), [&](Error Problem) {
    noteClash(std::move(Problem));
  });
}

Error ProfileSum::addRaw(StringRef Bytes) {
  auto Reader = InstrProfReader::create(view(Bytes));
  if (!Reader)
    return Reader.takeError();
  ParsedProfile Profile{(*Reader)->getProfileKind(), {}};
  for (NamedInstrProfRecord &Record : **Reader) {
    // Only llvm-profdata marks a function as hot or warm by such a count.
    if (!Record.Counts.empty() &&
        Record.getCountPseudoKind() != InstrProfRecord::NotPseudo)
      return impossibleCount(Record.Name, Record.Counts[0]);
    Profile.Records.push_back(std::move(Record));
  }
  if (Error Problem = (*Reader)->getError())
    return Problem;
  return add(std::move(Profile));
}

/// A raw file holds profiles end to end, with zeros between them.
void ProfileSum::addRawFile(StringRef Bytes, Omission &Left) {
  while (!Bytes.empty()) {
    uint64_t Size = 0;
    Error Problem = checkRawProfile(Bytes).moveInto(Size);
    if (!Problem)
      Problem = addRaw(Bytes.take_front(Size));
    if (Problem) {
      Left.Reason = toString(std::move(Problem));
      Size = findNextRawProfile(Bytes);
      Left.Bytes += Size;
    }
    Bytes = Bytes.substr(Size);
    size_t Zeros = Bytes.find_first_not_of('\0');
    Bytes = Bytes.substr(alignDown(Zeros, 8));
  }
}

Error ProfileSum::addIndexed(StringRef Bytes) {
  auto Indexed = IndexedProfile::open(view(Bytes));
  if (!Indexed)
    return Indexed.takeError();
  ParsedProfile Profile{Indexed->kind(), {}};
  // Only the records are carried over.
  Profile.Kind &= ~(InstrProfKind::MemProf | InstrProfKind::TemporalProfile);
  for (StringRef Name : Indexed->names())
    append_range(Profile.Records, Indexed->records(Name));
  return add(std::move(Profile));
}

Error ProfileSum::addText(StringRef Bytes) {
  if (Bytes.empty())
    return createStringError("it is empty");
  auto Profile = parseTextProfile(Bytes);
  if (Profile)
    return add(std::move(*Profile));
  std::string Reason = toString(Profile.takeError());
  return createStringError(Bytes.contains('\0')
                               ? "it is not a profile"
                               : "it is not a profile, or " + Reason);
}

/// As a raw file does whose first profile has lost its magic.
static bool holdsRawProfile(StringRef Bytes) {
  while (!Bytes.empty()) {
    Bytes = Bytes.substr(findNextRawProfile(Bytes));
    if (!errorToBool(checkRawProfile(Bytes).takeError()))
      return true;
  }
  return false;
}

Omission ProfileSum::addFile(StringRef Bytes) {
  Omission Left{"", 0, Bytes.size()};
  ProfileFormat Format = formatOf(Bytes);
  if (Format == ProfileFormat::Raw ||
      (Format == ProfileFormat::Other && holdsRawProfile(Bytes)))
    addRawFile(Bytes, Left);
  else if (Error Problem = Format == ProfileFormat::Indexed ? addIndexed(Bytes)
                                                            : addText(Bytes))
    Left = {toString(std::move(Problem)), Bytes.size(), Bytes.size()};
  return Left;
}

Expected<std::unique_ptr<MemoryBuffer>>
ProfileSum::write(function_ref<void(const Twine &)> Warn) {
  if (MixesKinds)
    return createStringError(
        "cannot add up profiles from -fprofile-generate and "
        "-fprofile-instr-generate; keep each kind in a folder of its own");
  if (NumClashes)
    Warn("left out " + Twine(NumClashes) +
         " records whose sizes differ from others of the same function; "
         "delete the profiles of older builds");
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  if (Error Problem = Writer.write(Stream))
    return Problem;
  return MemoryBuffer::getMemBufferCopy(Bytes);
}

} // namespace xpgo
