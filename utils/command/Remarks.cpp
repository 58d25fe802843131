//===- Remarks.cpp - What the passes said during a build ------------------===//

#include "Remarks.h"
#include "Journal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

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

static void add(const remarks::Remark &Remark, Remarks &All) {
  if (Remark.PassName == "xpgo-promote-calls" &&
      Remark.RemarkName == "Promoted") {
    std::string Place;
    if (Remark.Loc)
      Place = unescape(Remark.Loc->SourceFilePath) + ":" +
              utostr(Remark.Loc->SourceLine) + ":" +
              utostr(Remark.Loc->SourceColumn);
    All.Promotions.push_back(
        {unescape(Remark.FunctionName), unescape(argument(Remark, "Target")),
         Place, number(Remark, "Count"), number(Remark, "Total")});
  }
  auto Outcome = StringSwitch<std::optional<Fit>>(Remark.RemarkName)
                     .Case("Exact", Fit::Exact)
                     .Case("Matched", Fit::Matched)
                     .Case("Lost", Fit::Lost)
                     .Default(std::nullopt);
  if (Remark.PassName != "xpgo-use" || !Outcome)
    return;
  Fit &Best = All.Fits[{unescape(argument(Remark, "ProfileName")),
                        number(Remark, "Weight")}];
  Best = std::max(Best, *Outcome);
}

static Error addFile(StringRef Path, Remarks &All) {
  auto Bytes = MemoryBuffer::getFile(Path);
  if (!Bytes)
    return errorCodeToError(Bytes.getError());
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
    add(**Next, All);
  }
}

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
  return Files;
}

Expected<Remarks> Remarks::read(ArrayRef<std::string> Paths) {
  Remarks All;
  for (const std::string &Path : Paths) {
    All.IsPartial |= sys::fs::is_regular_file(Journal::partialMark(Path));
    auto Files = findRecords(Path);
    if (!Files)
      return Files.takeError();
    for (StringRef File : *Files)
      if (Error Problem = addFile(File, All))
        return createStringError(
            "cannot read the optimisation record '" + File + "' (" +
            StringRef(toString(std::move(Problem))).split('\n').first +
            "); build with -fsave-optimization-record to write it");
  }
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
