//===- Remarks.cpp - What the passes said during a build ------------------===//

#include "Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"
#include <map>

using namespace llvm;

namespace xpgo {

static StringRef argument(const remarks::Remark &Remark, StringRef Key) {
  const auto *Found =
      find_if(Remark.Args, [&](const auto &One) { return One.Key == Key; });
  return Found == Remark.Args.end() ? "" : Found->Val;
}

static uint64_t number(const remarks::Remark &Remark, StringRef Key) {
  uint64_t Value = 0;
  to_integer(argument(Remark, Key), Value, 10);
  return Value;
}

/// LLVM's parser takes a scalar's single quotes off, and does no more.
static std::string unescape(StringRef Scalar) {
  if (!Scalar.starts_with("\""))
    return join(split(Scalar, "''"), "'");
  SourceMgr Sources;
  yaml::Stream Document(Scalar, Sources);
  const auto *Quoted =
      dyn_cast_or_null<yaml::ScalarNode>(Document.begin()->getRoot());
  SmallString<128> Storage;
  return (Quoted ? Quoted->getValue(Storage) : Scalar).str();
}

std::string Remarks::spelling(StringRef Name) {
  if (isASCII(Name))
    return Name.str();
  return unescape('"' + yaml::escape(Name, /*EscapePrintable=*/false) + '"');
}

namespace {

class Reader {
public:
  explicit Reader(Remarks &All) : All(All) {}

  Error addFile(StringRef Path) {
    auto Bytes = MemoryBuffer::getFile(Path);
    if (!Bytes)
      return errorCodeToError(Bytes.getError());
    All.Units.push_back(Path.str());
    StringRef Text = (*Bytes)->getBuffer();
    if (Text.trim().empty())
      return Error::success();
    auto Parser = remarks::createRemarkParser(remarks::Format::YAML, Text);
    if (!Parser)
      return Parser.takeError();
    for (;;) {
      auto Next = (*Parser)->next();
      if (!Next)
        return handleErrors(Next.takeError(), [](remarks::EndOfFileError &) {});
      add(**Next);
    }
  }

private:
  void add(const remarks::Remark &Remark) {
    if (is_contained(
            {"xpgo-promote-calls", "xpgo-specialize-memops", "xpgo-tune"},
            Remark.PassName))
      addAction(Remark);
    if (Remark.PassName == "xpgo-promote-calls" &&
        Remark.RemarkName == "Promoted")
      addPromotion(Remark);
    if (Remark.PassName == "xpgo-use" && Remark.RemarkName != "Summary")
      addDefinition(Remark);
  }

  void addAction(const remarks::Remark &Remark) {
    Action Done{unescape(Remark.FunctionName), "", 0, ""};
    if (Remark.Loc) {
      Done.File = unescape(Remark.Loc->SourceFilePath);
      Done.Line = Remark.Loc->SourceLine;
    }
    for (const remarks::Argument &Part : Remark.Args)
      Done.Text += unescape(Part.Val);
    All.Actions.insert(std::move(Done));
  }

  void addPromotion(const remarks::Remark &Remark) {
    std::string Place;
    if (Remark.Loc)
      Place = unescape(Remark.Loc->SourceFilePath) + ":" +
              utostr(Remark.Loc->SourceLine) + ":" +
              utostr(Remark.Loc->SourceColumn);
    All.Promotions.push_back(
        {unescape(Remark.FunctionName), unescape(argument(Remark, "Target")),
         Place, number(Remark, "Count"), number(Remark, "Total")});
  }

  void addDefinition(const remarks::Remark &Remark) {
    Definition New;
    New.Symbol = unescape(Remark.FunctionName);
    New.File = unescape(argument(Remark, "File"));
    if (Remark.Loc) {
      New.FileInPlace = unescape(Remark.Loc->SourceFilePath);
      New.Line = Remark.Loc->SourceLine;
    }
    New.Outcome = StringSwitch<std::optional<Fit>>(Remark.RemarkName)
                      .Case("Exact", Fit::Exact)
                      .Case("Matched", Fit::Matched)
                      .Case("Lost", Fit::Lost)
                      .Default(std::nullopt);
    New.ProfileName = unescape(argument(Remark, "ProfileName"));
    New.Weight = number(Remark, "Weight");
    New.LineCounts = unescape(argument(Remark, "Lines"));

    auto [Index, IsNew] =
        Known.try_emplace(join_items('\0', New.ProfileName, New.File,
                                     utostr(New.Weight), Remark.RemarkName),
                          All.Definitions.size());
    if (IsNew)
      All.Definitions.push_back(std::move(New));
    All.Definitions[Index->second].Units.push_back(All.Units.size() - 1);
  }

  Remarks &All;
  StringMap<size_t> Known;
};

} // namespace

/// Clang's are NAME.opt.yaml; lld puts more between the two parts.
static bool isRecord(StringRef Path) {
  return sys::path::filename(Path).contains(".opt.") && Path.ends_with(".yaml");
}

static Expected<std::vector<std::string>> findRecords(const std::string &Path) {
  if (!sys::fs::is_directory(Path))
    return std::vector{Path};
  std::vector<std::string> Files;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Path, Problem, /*follow_symlinks=*/false),
       End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (isRecord(Entry->path()))
      Files.push_back(Entry->path());
  if (Problem)
    return createFileError(Path, Problem);
  if (Files.empty())
    return createStringError("'" + Path +
                             "' holds no .opt.yaml file; build with "
                             "-fprofile-use and -fsave-optimization-record");
  sort(Files);
  return Files;
}

/// The journal knows where each compiled file really is, and so by what a
/// prefix map has moved it and its headers.
static void undoPrefixMaps(Remarks &All) {
  StringMap<SmallVector<StringRef, 1>> Sources;
  for (const JournalEntry &Entry : All.Entries)
    if (!Entry.IsLink)
      Sources[Entry.Remarks].push_back(Entry.Source);
  std::map<unsigned, std::pair<std::string, StringRef>> Prefixes;
  for (const Definition &One : All.Definitions)
    for (StringRef Real : Sources[All.Units[One.Units.front()]]) {
      StringRef Mapped = One.File;
      if (Mapped == Real ||
          sys::path::filename(Mapped) != sys::path::filename(Real))
        continue;
      while (!Mapped.empty() && !Real.empty() && Mapped.back() == Real.back()) {
        Mapped = Mapped.drop_back();
        Real = Real.drop_back();
      }
      Prefixes[One.Units.front()] = {Mapped.str(), Real};
    }
  for (Definition &One : All.Definitions) {
    auto Found = Prefixes.find(One.Units.front());
    if (StringRef Rest = One.File; Found != Prefixes.end() &&
                                   Rest.consume_front(Found->second.first) &&
                                   sys::fs::exists(Found->second.second + Rest))
      One.File = (Found->second.second + Rest).str();
  }
}

Expected<Remarks> Remarks::read(ArrayRef<std::string> Paths) {
  Remarks All;
  Reader Records(All);
  for (const std::string &Path : Paths) {
    All.IsPartial |= sys::fs::is_regular_file(Journal::partialMark(Path));
    auto Files = findRecords(Path);
    if (!Files)
      return Files.takeError();
    for (StringRef File : *Files)
      if (Error Problem = Records.addFile(File))
        return createStringError(
            "cannot read the optimisation record '" + File + "' (" +
            StringRef(toString(std::move(Problem))).split('\n').first +
            "); build with -fsave-optimization-record to write it");
    // Only xpgo's own folder is a journal.
    if (auto Entries = expectedToOptional(Journal(Path).entries()))
      append_range(All.Entries, *Entries);
  }
  undoPrefixMaps(All);
  sort(All.Definitions, [](const Definition &Left, const Definition &Right) {
    return std::tie(Left.File, Left.Line, Left.ProfileName, Left.Weight) <
           std::tie(Right.File, Right.Line, Right.ProfileName, Right.Weight);
  });
  auto Order = [](const Promotion &One) {
    return std::make_tuple(~One.Count, StringRef(One.Caller),
                           StringRef(One.Target), StringRef(One.Place),
                           One.Total);
  };
  sort(All.Promotions, [&](const Promotion &Left, const Promotion &Right) {
    return Order(Left) < Order(Right);
  });
  All.Promotions.erase(
      unique(All.Promotions,
             [&](const Promotion &Left, const Promotion &Right) {
               return Order(Left) == Order(Right);
             }),
      All.Promotions.end());
  return All;
}

} // namespace xpgo
