//===- ReportGroups.cpp - A report's totals for each binary and file ------===//
//
// A function's file comes from the build's remarks, or else from the profile's
// origins, or else from its name, if it is static.
//
// The origins also have each binary's own counts. Without them, the build says
// what went into each binary, and a function that is in several that ran counts
// in full in each.
//
//===----------------------------------------------------------------------===//

#include "BuildProducts.h"
#include "Profile/FunctionNames.h"
#include "Profile/IndexedProfile.h"
#include "RecordWeight.h"
#include "Report.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

/// It runs when its binary is loaded. `#include <iostream>` is enough for one.
static bool isInitializer(StringRef Name) {
  StringRef Symbol = splitPath(Name).second;
  return Symbol.starts_with("_GLOBAL__") || Symbol.starts_with("__cxx_global_");
}

/// A header's function may have been inlined wherever it ran, and its one
/// record says nothing of which object's copy that was.
static bool isHeader(StringRef File) {
  StringRef Extension = sys::path::extension(File);
  return !Extension.starts_with_insensitive(".c") &&
         !is_contained({".m", ".mm", ".i", ".ii", ".ll", ".bc"}, Extension);
}

static bool comesFirst(const Group &Left, const Group &Right) {
  return std::tie(Right.Weight, Right.NumFunctions, Left.Name) <
         std::tie(Left.Weight, Left.NumFunctions, Right.Name);
}

namespace {

class Grouper {
public:
  Grouper(Report &Account, const Origins &From)
      : Account(Account), From(From), Definitions(Account.Build.Definitions),
        Unplaced(Account.Functions.size()), HasRun(Definitions.size()) {
    for (StringRef File : From.ExcludedFiles)
      ExcludedNames.insert(sys::path::filename(File));
    for (auto [Index, Row] : enumerate(Account.Functions)) {
      RowOf[Row.Key] = Index;
      Unplaced[Index] = Row.Weight;
    }
  }

  void run(const IndexedProfile &Profile) {
    for (const Definition &One : Definitions)
      FileOf.push_back(fileAt(One.File));
    placeRows();
    addTrainedBinaries();
    addRestToFiles();
    addProducts();
    addUnknownBinary();
    if (Account.HasBuild)
      countIdleDefinitions();
    else
      countIdleRecords(Profile);
    settleFiles();
    sort(Account.Binaries, comesFirst);
  }

private:
  unsigned fileNamed(StringRef Name) {
    auto [Number, IsNew] = FileNumbers.try_emplace(Name, Account.Files.size());
    if (IsNew)
      Account.Files.push_back({Name.str()});
    return Number->second;
  }

  unsigned fileAt(StringRef Path) {
    return fileNamed(Path.empty() ? "" : Paths.nameOf(Path));
  }

  StringRef fileName(unsigned File) const {
    return sys::path::filename(Account.Files[File].Name);
  }

  void placeRows() {
    for (const auto &[File, Names] : From.Files)
      for (uint64_t NameHash : Names)
        FileOfName[NameHash] = fileNamed(File);
    for (FunctionRow &Row : Account.Functions)
      Row.File = Row.Definitions.empty()
                     ? fileOfName(Row.ProfileName, Row.Key.first)
                     : FileOf[Row.Definitions.front()];
  }

  unsigned fileOfName(StringRef Name, uint64_t NameHash) {
    auto Known = FileOfName.find(NameHash);
    return Known != FileOfName.end() ? Known->second
                                     : fileAt(splitPath(Name).first);
  }

  static void count(Group &Total, const FunctionRow &Row, uint64_t Weight,
                    bool IsNew = true) {
    Total.Weight = SaturatingAdd(Total.Weight, Weight);
    Total.NumRan += IsNew;
    if (!isInitializer(Row.ProfileName))
      Total.State = Group::Ran;
  }

  void addToFile(unsigned Index, unsigned File, uint64_t Weight) {
    const FunctionRow &Row = Account.Functions[Index];
    count(Account.Files[File], Row, Weight,
          Counted.insert({Index, File}).second);
    Seen.insert({File, Row.Key.first});
    for (unsigned One : Row.Definitions)
      if (FileOf[One] == File)
        HasRun[One] = true;
  }

  void addShare(BinaryRow &Binary, BinaryRow::Share Share) {
    count(Binary, Account.Functions[Share.Function], Share.Weight);
    Binary.Shares.push_back(Share);
  }

  /// Two programs' `main` may have one record, and then their files tell them
  /// apart.
  unsigned fileInBinary(const FunctionRow &Row, StringRef TrainedFile) {
    if (Row.Definitions.empty())
      return TrainedFile.empty() ? Row.File : fileNamed(TrainedFile);
    auto Likeness = [&](unsigned One) {
      return std::pair(Account.Files[FileOf[One]].Name == TrainedFile,
                       fileName(FileOf[One]) ==
                           sys::path::filename(TrainedFile));
    };
    return FileOf[*max_element(Row.Definitions,
                               [&](unsigned Left, unsigned Right) {
                                 return Likeness(Left) < Likeness(Right);
                               })];
  }

  void addTrainedBinaries() {
    for (const auto &[Name, Trained] : From.Binaries) {
      BinaryRow &Binary = Account.Binaries.emplace_back();
      Binary.Name = Name;
      Binary.IsLibrary = Trained.IsLibrary;
      Binary.State = Trained.IsExcluded ? Group::Excluded : Group::NeverRan;
      for (const auto &[TrainedFile, Weights] : Trained.Ran)
        for (const auto &[Key, Weight] : Weights) {
          auto Index = RowOf.find(Key);
          // The account leaves out what only the training compiled.
          if (Index == RowOf.end()) {
            Binary.State = Group::Ran;
            continue;
          }
          FunctionRow &Row = Account.Functions[Index->second];
          Row.File = fileInBinary(Row, TrainedFile);
          addShare(Binary, {Index->second, Row.File, Weight});
          addToFile(Index->second, Row.File, Weight);
          Unplaced[Index->second] -= std::min(Weight, Unplaced[Index->second]);
        }
      Binary.NumFunctions = std::max(Trained.NumFunctions, Binary.NumRan);
    }
  }

  void addRestToFiles() {
    for (auto [Index, Row] : enumerate(Account.Functions)) {
      if (!Unplaced[Index])
        continue;
      // Any of its definitions may be the one that ran.
      std::set<unsigned> Files{Row.File};
      for (unsigned One : Row.Definitions)
        Files.insert(FileOf[One]);
      for (unsigned File : Files)
        addToFile(Index, File, Unplaced[Index]);
    }
  }

  /// \p Members are its definitions.
  Group::StateKind stateOf(ArrayRef<unsigned> Members) const {
    auto IsMain = [&](unsigned One) {
      return Definitions[One].Symbol == "main";
    };
    auto IsOwn = [&](unsigned One) {
      return !isHeader(fileName(FileOf[One])) &&
             !isInitializer(Definitions[One].Symbol);
    };
    auto Telling = to_vector(make_filter_range(Members, IsMain));
    if (Telling.empty())
      append_range(Telling, make_filter_range(Members, IsOwn));
    if (Telling.empty())
      append_range(Telling, Members);
    if (any_of(Telling, [&](unsigned One) { return HasRun[One]; }))
      return Group::Ran;
    return any_of(Telling,
                  [&](unsigned One) { return isExcluded(FileOf[One]); })
               ? Group::Excluded
               : Group::NeverRan;
  }

  void addProducts() {
    std::vector<std::vector<unsigned>> InUnit(Account.Build.Units.size());
    for (auto [Index, One] : enumerate(Definitions))
      for (unsigned Unit : One.Units)
        if (!isProbe(FileOf[Index]))
          InUnit[Unit].push_back(Index);
    DenseMap<unsigned, unsigned> RowOfDefinition;
    for (auto [Index, Row] : enumerate(Account.Functions))
      for (unsigned One : Row.Definitions)
        RowOfDefinition[One] = Index;

    for (const BuildProduct &Product : productsOf(Account.Build, Paths)) {
      std::vector<unsigned> Members;
      for (unsigned Unit : Product.Units)
        append_range(Members, InUnit[Unit]);
      Group::StateKind State = stateOf(Members);
      // The origins have each binary that ran, and no static library.
      if (Members.empty() ||
          (!From.Binaries.empty() &&
           (State != Group::NeverRan || From.Binaries.count(Product.Name))))
        continue;
      BinaryRow &Binary = Account.Binaries.emplace_back();
      Binary.Name = Product.Name;
      Binary.IsLibrary = true;
      DenseSet<std::pair<unsigned, StringRef>> Distinct;
      DenseSet<unsigned> Added;
      for (unsigned One : Members) {
        Distinct.insert({FileOf[One], Definitions[One].Symbol});
        Binary.IsLibrary &=
            Product.IsArchive || Definitions[One].Symbol != "main";
        bool RanHere = HasRun[One] && (State == Group::Ran ||
                                       isInitializer(Definitions[One].Symbol));
        if (unsigned Index = RowOfDefinition.lookup(One);
            RanHere && Added.insert(Index).second) {
          addShare(Binary,
                   {Index, FileOf[One], Account.Functions[Index].Weight});
          Unplaced[Index] = 0;
        }
      }
      Binary.NumFunctions = std::max<uint64_t>(Distinct.size(), Binary.NumRan);
      Binary.State = State;
    }
  }

  void addUnknownBinary() {
    BinaryRow Unknown;
    for (auto [Index, Row] : enumerate(Account.Functions))
      if (Unplaced[Index])
        addShare(Unknown,
                 {static_cast<unsigned>(Index), Row.File, Unplaced[Index]});
    Unknown.NumFunctions = Unknown.NumRan;
    Unknown.State = Group::Ran;
    if (Unknown.NumRan)
      Account.Binaries.push_back(std::move(Unknown));
  }

  void countIdleDefinitions() {
    // A function has several definitions if it fits in several ways.
    DenseSet<std::pair<unsigned, StringRef>> Known;
    for (bool Ran : {true, false})
      for (auto [Index, One] : enumerate(Definitions))
        if (HasRun[Index] == Ran &&
            Known.insert({FileOf[Index], One.Symbol}).second)
          Account.Files[FileOf[Index]].NumFunctions += !Ran;
  }

  void countIdleRecords(const IndexedProfile &Profile) {
    auto Count = [&](unsigned File, uint64_t NameHash) {
      Account.Files[File].NumFunctions += Seen.insert({File, NameHash}).second;
    };
    DenseSet<uint64_t> Ran;
    for (const FunctionRow &Row : Account.Functions)
      Ran.insert(Row.Key.first);
    Profile.forEachFunction([&](StringRef Name, ArrayRef<uint64_t> Hashes) {
      uint64_t NameHash = IndexedInstrProf::ComputeHash(Name);
      if (!Ran.contains(NameHash) && !Name.starts_with(SpecializationMark) &&
          Hashes != ArrayRef(format::ForeignRecordHash))
        Count(fileOfName(Name, NameHash), NameHash);
    });
    for (const auto &[File, Names] : From.Files)
      for (uint64_t NameHash : Names)
        Count(fileNamed(File), NameHash);
  }

  bool isExcluded(unsigned File) const {
    return ExcludedNames.contains(fileName(File));
  }

  bool isProbe(unsigned File) const {
    return isCompilerProbe(Account.Files[File].Name);
  }

  /// Drops the files that tell nothing, and sorts the others.
  void settleFiles() {
    std::vector<unsigned> Order;
    for (auto [Number, File] : enumerate(Account.Files)) {
      File.NumFunctions += File.NumRan;
      if (File.State == Group::NeverRan && isExcluded(Number))
        File.State = Group::Excluded;
      if (!File.NumRan && (!File.NumFunctions || isProbe(Number)))
        continue;
      if (File.State != Group::Excluded || File.NumRan)
        Account.NumFunctions += File.NumFunctions;
      // Where only static functions have a file, its others may have run.
      bool IsWhole = Account.HasBuild || From.Files.count(File.Name);
      if (!IsWhole || isHeader(File.Name)) {
        if (!File.NumRan)
          continue;
        File.State = Group::Ran;
      }
      Order.push_back(Number);
    }
    sort(Order, [&](unsigned Left, unsigned Right) {
      return comesFirst(Account.Files[Left], Account.Files[Right]);
    });

    std::vector<Group> Sorted;
    std::vector<unsigned> NewNumbers(Account.Files.size());
    for (unsigned Number : Order) {
      NewNumbers[Number] = Sorted.size();
      Sorted.push_back(std::move(Account.Files[Number]));
    }
    Account.Files = std::move(Sorted);
    for (FunctionRow &Row : Account.Functions) {
      partition(Row.Definitions,
                [&](unsigned One) { return FileOf[One] == Row.File; });
      Row.File = NewNumbers[Row.File];
    }
    for (BinaryRow &Binary : Account.Binaries) {
      for (BinaryRow::Share &Share : Binary.Shares)
        Share.File = NewNumbers[Share.File];
      sort(Binary.Shares, [](const auto &Left, const auto &Right) {
        return std::tie(Right.Weight, Left.Function) <
               std::tie(Left.Weight, Right.Function);
      });
    }
  }

  Report &Account;
  const Origins &From;
  ArrayRef<Definition> Definitions;
  ProjectPaths Paths;
  StringMap<unsigned> FileNumbers;
  /// The origins and the build may know one file by different paths.
  StringSet<> ExcludedNames;
  DenseMap<uint64_t, unsigned> FileOfName;
  DenseMap<RecordKey, unsigned> RowOf;
  /// For each row, the weight that no binary has yet.
  std::vector<uint64_t> Unplaced;
  std::vector<unsigned> FileOf; ///< Both are for each definition.
  std::vector<bool> HasRun;
  DenseSet<std::pair<unsigned, unsigned>> Counted; ///< Row and file.
  DenseSet<std::pair<unsigned, uint64_t>> Seen;    ///< File and name.
};

} // namespace

void groupFunctions(Report &Account, const IndexedProfile &Profile,
                    const Origins &From) {
  Grouper(Account, From).run(Profile);
}

} // namespace xpgo
