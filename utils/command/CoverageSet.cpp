//===- CoverageSet.cpp - The source coverage of many binaries and runs ----===//

#include "CoverageSet.h"
#include "Cache.h"
#include "Messages.h"
#include "Profile/ProfileFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/Coverage/CoverageMappingWriter.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {

/// Goes between a name and the number of a later version. Demanglers know it.
static constexpr StringLiteral VersionMark = ".version.";

std::string CoverageSet::Version::encode(ArrayRef<unsigned> Numbers) const {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  std::vector<CounterMappingRegion> Sorted = Regions;
  // The reader takes a gap's mark off its column, where the writer expects it.
  for (CounterMappingRegion &Region : Sorted)
    if (Region.Kind == CounterMappingRegion::GapRegion)
      Region = CounterMappingRegion::makeGapRegion(
          Region.Count, Region.FileID, Region.LineStart, Region.ColumnStart,
          Region.LineEnd, Region.ColumnEnd);
  CoverageMappingWriter(Numbers, Expressions, Sorted).write(Out);
  return Bytes;
}

bool CoverageSet::Version::hasSameMapping(const Version &Other) const {
  SmallVector<unsigned> AnyNumbers(Files.size());
  return Hash == Other.Hash && Files == Other.Files &&
         encode(AnyNumbers) == Other.encode(AnyNumbers);
}

bool CoverageSet::Version::isPlaceholder() const {
  return Hash == 0 && all_of(Regions, [](const CounterMappingRegion &Region) {
           return Region.Count.isZero();
         });
}

CoverageSet::Place CoverageSet::Version::start() const {
  return {Files.front(), Regions.front().startLoc()};
}

template <typename Number, typename Operation>
static void combine(std::vector<Number> &Sum, ArrayRef<Number> More,
                    Operation Add) {
  Sum.resize(std::max(Sum.size(), More.size()));
  for (auto [Part, Total] : zip_first(More, Sum))
    Total = Add(Total, Part);
}

void CoverageSet::add(const CoverageMappingRecord &Record,
                      const IndexedProfile *Counts) {
  Version New{Record.FunctionHash,   {}, Record.Expressions,
              Record.MappingRegions, {}, {}};
  for (StringRef File : Record.Filenames)
    New.Files.push_back(Sources.nameOf(File));
  if (New.Regions.empty() || !Sources.covers(New.Files.front()))
    return;
  HasDecisions |= any_of(New.Regions, [](const CounterMappingRegion &Region) {
    return Region.Kind == CounterMappingRegion::MCDCDecisionRegion;
  });

  StringRef Base = Record.FunctionName.split(VersionMark).first;
  Base.consume_front(New.Files.front() + ":");
  std::vector<Version> &Versions = Functions[Base.str()];
  auto Same = find_if(
      Versions, [&](const Version &Old) { return Old.hasSameMapping(New); });
  Version &Sum =
      Same == Versions.end() ? Versions.emplace_back(std::move(New)) : *Same;
  if (!Counts)
    return;
  for (const NamedInstrProfRecord &Run : Counts->records(Record.FunctionName))
    if (Run.Hash == Sum.Hash) {
      combine<uint64_t>(Sum.Counts, Run.Counts,
                        [](uint64_t Left, uint64_t Right) {
                          return SaturatingAdd(Left, Right);
                        });
      combine<uint8_t>(Sum.Decisions, Run.BitmapBytes, std::bit_or<>());
    }
}

static bool is(coveragemap_error Wanted, Error &Problem) {
  bool Found = false;
  Problem = handleErrors(
      std::move(Problem), [&](std::unique_ptr<CoverageMapError> One) {
        Found = One->get() == Wanted;
        return Found ? Error::success() : Error(std::move(One));
      });
  return Found;
}

Error CoverageSet::add(StringRef Path, StringRef CompilationFolder,
                       const IndexedProfile *Counts) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  SmallVector<std::unique_ptr<MemoryBuffer>> Members;
  auto Readers =
      BinaryCoverageReader::create(**File, "", Members, CompilationFolder);
  if (Error Problem = Readers.takeError())
    return is(coveragemap_error::no_data_found, Problem)
               ? std::move(Problem)
               : createFileError(Path, std::move(Problem));
  for (auto &Reader : *Readers)
    for (Expected<CoverageMappingRecord &> Record : *Reader) {
      if (!Record)
        return createFileError(Path, Record.takeError());
      add(*Record, Counts);
    }
  return Error::success();
}

Error CoverageSet::addBinary(StringRef Path, const IndexedProfile *Counts) {
  return add(Path, "", Counts);
}

static std::string sourceListIn(StringRef Folder) {
  return Folder.str() + "/coverage.sources";
}

/// A line of the source list.
std::string CoverageSet::fingerprintOf(StringRef File) const {
  CacheKey Contents;
  Contents.addContentsOf(Sources.root() + "/" + File.str());
  return Contents.name() + " " + File.str();
}

Error CoverageSet::checkSources(StringRef Folder) const {
  auto List = MemoryBuffer::getFile(sourceListIn(Folder));
  if (!List)
    return createFileError(sourceListIn(Folder), List.getError());
  for (StringRef Line : split((*List)->getBuffer(), '\n'))
    if (StringRef File = Line.split(' ').second;
        !File.empty() && Sources.covers(File) && Line != fingerprintOf(File))
      return createStringError(
          "'" + File + "' has changed since '" + Folder +
          "' was saved; run those tests again, or give --exclude");
  return Error::success();
}

Error CoverageSet::addSaved(StringRef Folder) {
  if (!sys::fs::exists(mappingIn(Folder)))
    return createStringError("'" + Folder +
                             "' holds no saved run; give --join a folder that "
                             "'xpgo coverage --save' wrote");
  if (Error Problem = checkSources(Folder))
    return Problem;
  Expected<IndexedProfile> Counts =
      openProfile(countsIn(Folder), IndexedProfile::Check, printWarning);
  if (!Counts)
    return Counts.takeError();
  return add(mappingIn(Folder), Sources.root(), &*Counts);
}

std::set<std::string> CoverageSet::files() const {
  std::set<std::string> Names;
  for (const auto &[Name, Versions] : Functions)
    for (const Version &One : Versions)
      Names.insert(One.Files.front());
  return Names;
}

namespace {

/// The sections of a mapping, as LLVM's "Code Coverage Mapping Format" has
/// them, for one translation unit that holds every function.
class MappingFile {
public:
  unsigned numberOf(const std::string &File) {
    auto [Entry, IsNew] = Numbers.try_emplace(File, Files.size());
    if (IsNew)
      Files.push_back(File);
    return Entry->second;
  }

  void add(const std::string &Name, uint64_t Hash, std::string Mapping) {
    Names.push_back(Name);
    Records.emplace_back(Hash, std::move(Mapping));
  }

  Error write(StringRef Path) const {
    std::string FileTable;
    raw_string_ostream FileStream(FileTable);
    CoverageFilenamesSectionWriter(Files).write(FileStream, /*Compress=*/false);

    std::string Unit;
    raw_string_ostream UnitStream(Unit);
    support::endian::write_array<uint32_t>(
        UnitStream,
        {0, static_cast<uint32_t>(FileTable.size()), 0,
         CovMapVersion::CurrentVersion},
        endianness::little);
    Unit += FileTable;

    std::string Functions;
    raw_string_ostream FunctionStream(Functions);
    support::endian::Writer Fields(FunctionStream, endianness::little);
    uint64_t FileTableHash = IndexedInstrProf::ComputeHash(FileTable);
    for (auto [Name, Record] : zip(Names, Records)) {
      Fields.write<uint64_t>(IndexedInstrProf::ComputeHash(Name));
      Fields.write<uint32_t>(Record.second.size());
      Fields.write<uint64_t>(Record.first);
      Fields.write<uint64_t>(FileTableHash);
      Functions += Record.second;
      Functions.resize(alignTo(Functions.size(), 8));
    }

    std::string NameTable;
    if (Error Problem = collectGlobalObjectNameStrings(
            Names, /*doCompression=*/false, NameTable))
      return Problem;
    std::string Bytes;
    raw_string_ostream Out(Bytes);
    TestingFormatWriter(0, NameTable, Unit, Functions).write(Out);
    return writeAtomically(Path, Bytes);
  }

private:
  /// The first is the folder that the others start from. Readers name their
  /// own.
  std::vector<std::string> Files{"."};
  StringMap<unsigned> Numbers;
  std::vector<std::string> Names;
  std::vector<std::pair<uint64_t, std::string>> Records;
};

} // namespace

Error CoverageSet::save(StringRef Folder) const {
  MappingFile Mapping;
  InstrProfWriter Profile;
  cantFail(Profile.mergeProfileKind(InstrProfKind::FrontendInstrumentation));
  std::set<Place> Compiled;
  for (const auto &[Base, Versions] : Functions)
    for (const Version &One : Versions)
      if (!One.isPlaceholder())
        Compiled.insert(One.start());
  for (const auto &[Base, Versions] : Functions) {
    StringMap<unsigned> NumInFile;
    for (const Version &One : Versions) {
      // llvm-cov would count all its lines as code, comments too.
      if (One.isPlaceholder() && Compiled.count(One.start()))
        continue;
      // A namesake in another file is spelled as a static function is.
      unsigned Number = ++NumInFile[One.Files.front()];
      std::string Name =
          NumInFile.size() == 1 ? Base : One.Files.front() + ":" + Base;
      if (Number > 1)
        Name += VersionMark.str() + utostr(Number);
      SmallVector<unsigned> Numbers;
      for (const std::string &File : One.Files)
        Numbers.push_back(Mapping.numberOf(File));
      Mapping.add(Name, One.Hash, One.encode(Numbers));
      if (!One.Counts.empty())
        Profile.addRecord({Name, One.Hash, One.Counts, One.Decisions},
                          [](Error Problem) { cantFail(std::move(Problem)); });
    }
  }
  if (std::error_code Problem = sys::fs::create_directories(Folder))
    return createFileError(Folder, Problem);
  std::string List;
  for (StringRef File : files())
    List += fingerprintOf(File) + "\n";
  if (Error Problem = writeAtomically(sourceListIn(Folder), List))
    return Problem;
  return joinErrors(
      Mapping.write(mappingIn(Folder)),
      writeAtomically(countsIn(Folder), Profile.writeBuffer()->getBuffer()));
}

} // namespace xpgo
