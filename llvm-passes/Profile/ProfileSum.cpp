//===- ProfileSum.cpp - Add profiles together -----------------------------===//

#include "Profile/ProfileSum.h"
#include "Profile/Compaction.h"
#include "Profile/FunctionProfile.h"
#include "Profile/IndexedCheck.h"
#include "Profile/IndexedProfile.h"
#include "Profile/IndexedWriter.h"
#include "Profile/RecordCheck.h"
#include "Profile/TextFile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace xpgo {

static std::unique_ptr<MemoryBuffer> view(StringRef Bytes) {
  return MemoryBuffer::getMemBuffer(Bytes, "",
                                    /*RequiresNullTerminator=*/false);
}

void ProfileSum::leaveOut(StringRef Name, Error Reason, Damage &Found) {
  Table.insert(Name).IsDamaged = true;
  Found.leaveOutFunction(Name, std::move(Reason));
}

void ProfileSum::addFunction(std::vector<NamedInstrProfRecord> Records,
                             InstrProfKind Kind, Damage &Found) {
  StringRef Name = Records.front().Name;
  if (Error Problem = checkRecords(Records, Kind))
    return leaveOut(Name, std::move(Problem), Found);
  // Memory and temporal profiles are not carried over.
  Table.addKind(kindOf(flagsOf(Kind)));
  FunctionSum &Function = Table.insert(Name);
  for (NamedInstrProfRecord &Record : Records)
    Table.add(Function, withoutUnusedSlots(std::move(Record)));
}

static bool hasImpossibleRecord(const IndexedProfile &Profile) {
  for (StringRef Name : Profile.names())
    if (errorToBool(checkRecords(Profile.records(Name), Profile.kind())))
      return true;
  return false;
}

Error ProfileSum::addIndexed(StringRef Bytes, Damage &Found) {
  DenseSet<const unsigned char *> Unreadable;
  if (Error Problem = checkIndexedProfile(Bytes, [&](StringRef Name) {
        Unreadable.insert(Name.bytes_begin());
      }))
    return Problem;
  auto Profile =
      IndexedProfile::open(view(Bytes), IndexedProfile::AlreadyChecked);
  if (!Profile)
    return Profile.takeError();

  // A summary that is wrong condemns the file, unless a function that is left
  // out explains it.
  if (Unreadable.empty() && errorToBool(Profile->checkContents()) &&
      !hasImpossibleRecord(*Profile))
    return Profile->checkContents();

  for (StringRef Name : Profile->names()) {
    std::vector<NamedInstrProfRecord> Records;
    if (!Unreadable.contains(Name.bytes_begin()))
      Records = Profile->records(Name);
    if (Records.empty())
      leaveOut(Name, corrupt("record for '" + Name + "'"), Found);
    else
      addFunction(std::move(Records), Profile->kind(), Found);
  }
  return Error::success();
}

Error ProfileSum::addText(StringRef Bytes, Damage &Found) {
  if (Bytes.empty())
    return createStringError("it is empty");
  std::optional<std::string> Text = tidyText(Bytes);
  ParsedProfile Profile = parseTextProfile(Text ? *Text : Bytes);
  if (Profile.Records.empty())
    return createStringError(Profile.Problems.empty()
                                 ? "it holds no functions"
                                 : "it is not a profile, or " +
                                       Profile.Problems.front().Reason);

  MapVector<StringRef, std::vector<NamedInstrProfRecord>> ByName;
  for (NamedInstrProfRecord &Record : Profile.Records)
    ByName[Record.Name].push_back(std::move(Record));
  for (const TextProblem &Problem : Profile.Problems) {
    leaveOut(Problem.Function, createStringError(Problem.Reason), Found);
    ByName[Problem.Function].clear();
  }
  for (auto &[Name, Records] : ByName)
    if (!Records.empty())
      addFunction(std::move(Records), Profile.Kind, Found);
  return Error::success();
}

Error ProfileSum::addAnyFormat(SparseFile &File, Damage &Found) {
  constexpr uint64_t StartSize = 4096;
  StringRef Start = File.read(0, StartSize);
  ProfileFormat Format = formatOf(Start);
  bool IsText = mayBeText(Start);
  if (File.failure())
    return errorCodeToError(File.failure());
  if (Format == ProfileFormat::Indexed)
    return addIndexed(File.read(0, File.size()), Found);

  // A raw file's first piece may have lost its magic.
  RawFile Contents = findRawPieces(File);
  if (Format != ProfileFormat::Raw && Contents.Pieces.empty())
    return IsText ? addText(File.read(0, File.size()), Found)
                  : createStringError("it is not a profile");
  Found = std::move(Contents.Found);
  if (Visit)
    addByBinary(File, Contents.Pieces, Found);
  else
    Raw.add(File, Contents.Pieces, Found);
  return Error::success();
}

static std::string buildIdOf(SparseFile &File, const RawPiece &Piece) {
  constexpr uint64_t MaxSize = 256;
  if (Piece.isCovered())
    return "";
  uint64_t Size = Piece.Header.BinaryIdsSize;
  ByteReader In(File.read(Piece.Offset + Piece.Sections.Records - Size,
                          std::min(Size, MaxSize)),
                Piece.Order);
  return toHex(In.take(In.read()), /*LowerCase=*/true);
}

void ProfileSum::addByBinary(SparseFile &File, ArrayRef<RawPiece> Pieces,
                             Damage &Found) {
  MapVector<Binary *, std::vector<RawPiece>> Sorted;
  for (const RawPiece &Piece : Pieces) {
    Binary &Writer = Apart[{Piece.Tag.Signature,
                            Piece.isXpgos() ? "" : buildIdOf(File, Piece)}];
    if (Writer.BuildID.empty())
      Writer.BuildID = buildIdOf(File, Piece);
    Sorted[&Writer].push_back(Piece);
  }
  for (auto &[Writer, Own] : Sorted)
    Writer->Raw.add(File, Own, Found);

  // Hundreds of test programs may each link the same large library.
  constexpr size_t MaxFunctionsApart = 200000;
  size_t NumFunctions = 0, Largest = 0;
  for (Binary &One : make_second_range(Apart)) {
    NumFunctions += One.Table.functions().size();
    Largest = std::max(Largest, One.Table.functions().size());
  }
  if (NumFunctions > std::max(MaxFunctionsApart, 3 * Largest))
    joinBinaries();
}

static bool hasRecords(const FunctionSum &Function) {
  return !Function.Records.empty();
}

static bool hasRun(const FunctionSum &Function) {
  return any_of(Function.Records, weightOf);
}

void ProfileSum::joinBinaries() {
  for (Binary &One : make_second_range(Apart)) {
    HadRecords |= any_of(One.Table.functions(), hasRecords);
    HadCounts |= any_of(One.Table.functions(), hasRun);
    Visit(One.BuildID, One.Table);
    addTable(std::move(One.Table));
  }
  Apart.clear();
}

void ProfileSum::addTable(FunctionTable &&Other) {
  if (Table.functions().empty())
    Table = std::move(Other);
  else
    Table.add(std::move(Other));
}

void ProfileSum::add(ProfileSum &&Other) {
  HadRecords |= Other.HadRecords;
  HadCounts |= Other.HadCounts;
  addTable(std::move(Other.Table));
}

void ProfileSum::multiply(uint64_t Factor) {
  if (Factor == 1)
    return;
  for (FunctionSum &Function : Table.functions())
    for (NamedInstrProfRecord &Record : Function.Records)
      if (Record.getCountPseudoKind() == InstrProfRecord::NotPseudo)
        Record.scale(Factor, /*D=*/1, [](instrprof_error) {});
}

Damage ProfileSum::addFile(SparseFile &File) {
  Damage Found;
  if (Error Problem = addAnyFormat(File, Found))
    Found.leaveOutBytes(File.size(), std::move(Problem));
  else if (File.failure())
    Found.note(errorCodeToError(File.failure()));
  return Found;
}

bool ProfileSum::empty() {
  return !HadRecords && none_of(Table.functions(), hasRecords);
}

bool ProfileSum::hasCounts() {
  return HadCounts || any_of(Table.functions(), hasRun);
}

Expected<std::unique_ptr<MemoryBuffer>> ProfileSum::write(WarningHandler Warn) {
  if (Table.mixesKinds())
    return createStringError(
        "cannot add up profiles from -fprofile-generate and "
        "-fprofile-instr-generate; keep each kind in a folder of its own");
  if (Table.numClashes())
    Warn("left out " + Twine(Table.numClashes()) +
         " records whose sizes differ from others of the same function; "
         "delete the profiles of older builds");
  for (FunctionSum &Function : Table.functions())
    compact(Function);
  return writeIndexedProfile(Table);
}

} // namespace xpgo
