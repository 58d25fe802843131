//===- CoverageReport.cpp - Show a coverage set, through llvm-cov ---------===//

#include "CoverageReport.h"
#include "Cache.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace xpgo {

Expected<CoverageReport> CoverageReport::make(const CoverageSet &Set,
                                              StringRef Root,
                                              StringRef Scratch) {
  CoverageReport Report;
  Report.Root = Root;
  Report.Scratch = Scratch;
  Report.HasDecisions = Set.hasDecisions();
  // Unless they are listed, llvm-cov also shows the headers that macros are in.
  std::string List;
  raw_string_ostream Out(List);
  for (const std::string &File : Set.files()) {
    sys::printArg(Out, Report.Root + "/" + File, /*Quote=*/true);
    Out << '\n';
  }
  if (List.empty())
    return createStringError(
        "no source file of the build is under '" + Root +
        "' and not excluded; give --root the folder of the project's sources");
  if (Error Problem = joinErrors(
          Set.save(Scratch), writeAtomically(Report.Scratch + "/files", List)))
    return Problem;
  return Report;
}

Expected<std::string> CoverageReport::ask(Command Action) const {
  Action.insert(Action.begin(), XPGO_LLVM_TOOLS "/llvm-cov");
  append_range(Action,
               Command{CoverageSet::mappingIn(Scratch),
                       "--instr-profile=" + CoverageSet::countsIn(Scratch),
                       "--compilation-dir=" + Root, "--sources",
                       "@" + Scratch + "/files"});
  std::string Answer = Scratch + "/answer";
  // A redirection does not empty the file.
  if (Error Problem = writeAtomically(Answer, ""))
    return Problem;
  if (sys::ExecuteAndWait(Action.front(), to_vector_of<StringRef>(Action),
                          std::nullopt, {std::nullopt, Answer, std::nullopt}))
    return createStringError("'" + Action.front() +
                             "' failed; read its message above, or install "
                             "it with 'apt install llvm-22'");
  auto Text = MemoryBuffer::getFile(Answer);
  if (!Text)
    return createFileError(Answer, Text.getError());
  return (*Text)->getBuffer().str();
}

namespace {

struct Share {
  int64_t Covered = 0;
  int64_t All = 0;

  double percent() const {
    return All ? 100.0 * static_cast<double>(Covered) / static_cast<double>(All)
               : 100.0;
  }
  /// Rounded down, so that only all is 100%.
  std::string text() const {
    if (!All)
      return "-";
    int64_t Tenths = Covered * 1000 / All;
    return formatv("{0}/{1} {2,3}.{3}%", Covered, All, Tenths / 10,
                   Tenths % 10);
  }
};

bool fromJSON(const json::Value &Value, Share &Read, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("covered", Read.Covered) &&
         Fields.map("count", Read.All);
}

using Shares = std::map<std::string, Share>;

struct FileRow {
  std::string Name;
  Shares Summary;
};

bool fromJSON(const json::Value &Value, FileRow &Read, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("filename", Read.Name) &&
         Fields.map("summary", Read.Summary);
}

/// What `llvm-cov export --summary-only` prints.
struct Table {
  std::vector<FileRow> Files;
  Shares Totals;
};

bool fromJSON(const json::Value &Value, Table &Read, json::Path Path) {
  const json::Object *Top = Value.getAsObject();
  const json::Array *Data = Top ? Top->getArray("data") : nullptr;
  if (!Data || Data->empty())
    return false;
  json::ObjectMapper Fields(Data->front(), Path);
  return Fields && Fields.map("files", Read.Files) &&
         Fields.map("totals", Read.Totals);
}

} // namespace

Expected<double> CoverageReport::printTable(raw_ostream &Out) const {
  Expected<std::string> Text = ask({"export", "--summary-only"});
  if (!Text)
    return Text.takeError();
  Expected<Table> Read = json::parse<Table>(*Text, "llvm-cov's summary");
  if (!Read)
    return Read.takeError();
  Read->Files.push_back({"Total", Read->Totals});

  SmallVector<const char *> Keys{"lines", "functions", "branches"};
  std::vector<Command> Rows{{"File", "Lines", "Functions", "Branches"}};
  if (HasDecisions) {
    Keys.push_back("mcdc");
    Rows.front().emplace_back("MC/DC");
  }
  for (FileRow &File : Read->Files) {
    StringRef Name = File.Name;
    Name.consume_front(Root + "/");
    Command &Row = Rows.emplace_back(Command{Name.str()});
    for (const char *Key : Keys)
      Row.push_back(File.Summary[Key].text());
  }
  SmallVector<size_t> Widths(Rows.front().size());
  for (const Command &Row : Rows)
    for (auto [Width, Cell] : zip(Widths, Row))
      Width = std::max(Width, Cell.size());
  for (const Command &Row : Rows) {
    Out << left_justify(Row.front(), Widths.front());
    for (auto [Width, Cell] : drop_begin(zip(Widths, Row)))
      Out << right_justify(Cell, Width + 3);
    Out << '\n';
  }
  return Read->Totals["lines"].percent();
}

Error CoverageReport::writePage(StringRef Folder) const {
  Command Action{"show", "--format=html", "--output-dir=" + Folder.str(),
                 "--show-branches=count",
                 std::string("--Xdemangler=") + XPGO_LLVM_TOOLS +
                     "/llvm-cxxfilt"};
  if (HasDecisions)
    append_range(Action, Command{"--show-mcdc", "--show-mcdc-summary"});
  return ask(Action).takeError();
}

Error CoverageReport::writeLcov(StringRef Path) const {
  Expected<std::string> Text = ask({"export", "--format=lcov"});
  return Text ? writeAtomically(Path, *Text) : Text.takeError();
}

} // namespace xpgo
