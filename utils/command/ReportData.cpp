//===- ReportData.cpp - A report as JSON, alone or in a page --------------===//

#include "Listing.h"
#include "Profile/FunctionNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace xpgo {
namespace {

class DataWriter {
public:
  DataWriter(const Report &Account, raw_ostream &Out, bool ForPage)
      : Account(Account), Data(Out, /*IndentSize=*/ForPage ? 0 : 2),
        ForPage(ForPage) {}

  void write() {
    Data.object([&] {
      Data.attribute("profile", asUTF8(Account.Profile));
      Data.attribute("total_weight", Account.TotalWeight);
      Data.attribute("total_functions", Account.NumFunctions);
      writeList("warnings", Account.Concerns, [&](const Concern &One) {
        Data.attribute("kind", One.Kind);
        Data.attribute("message", asUTF8(One.Message));
      });
      if (Account.HasBuild)
        writeBuild();
      writeList("binaries", Account.Binaries,
                [&](const BinaryRow &One) { writeBinary(One); });
      writeList("files", Account.Files,
                [&](const Group &One) { writeGroup(One); });
      if (!ForPage)
        return writeList("functions", Account.Functions,
                         [&](const FunctionRow &Row) { writeFunction(Row); });
      Data.attributeObject("columns", [&] { writeColumns(); });
      writeList("listings", listHotFunctions(Account),
                [&](const Listing &One) { writeListing(One); });
    });
  }

private:
  template <typename Range, typename Writer>
  void writeList(StringRef Key, const Range &Rows, Writer WriteFields) {
    Data.attributeArray(Key, [&] {
      for (const auto &Row : Rows)
        Data.object([&] { WriteFields(Row); });
    });
  }

  template <typename Range, typename Getter>
  void writeValues(StringRef Key, const Range &Rows, Getter ValueOf) {
    Data.attributeArray(Key, [&] {
      for (const auto &Row : Rows)
        Data.value(ValueOf(Row));
    });
  }

  void writeBuild() {
    Data.attributeBegin("applied_percent");
    Data.rawValue(formatv("{0:f1}", Account.appliedPercent()).str());
    Data.attributeEnd();
    for (Fit Outcome : {Fit::Exact, Fit::Matched, Fit::Lost}) {
      Tally Sum = Account.tally(Outcome);
      Data.attribute(nameOf(Outcome), json::Object{{"functions", Sum.Functions},
                                                   {"weight", Sum.Weight}});
    }
    writeValues("promoted_calls", Account.Build.Promotions,
                [&](const Promotion &Call) {
                  json::Object Fields{{"caller", asUTF8(fullName(Call.Caller))},
                                      {"target", asUTF8(fullName(Call.Target))},
                                      {"place", asUTF8(Call.Place)},
                                      {"count", Call.Count},
                                      {"total", Call.Total}};
                  if (ForPage) {
                    Fields["short_caller"] = asUTF8(shortName(Call.Caller));
                    Fields["short_target"] = asUTF8(shortName(Call.Target));
                  }
                  return Fields;
                });
  }

  void writeGroup(const Group &One) {
    Data.attribute("name", asUTF8(One.Name));
    Data.attribute("state", nameOf(One.State));
    Data.attribute("weight", One.Weight);
    Data.attribute("functions_ran", One.NumRan);
    Data.attribute("total_functions", One.NumFunctions);
  }

  void writeBinary(const BinaryRow &One) {
    writeGroup(One);
    Data.attribute("library", One.IsLibrary);
    if (!ForPage)
      return;
    using Share = BinaryRow::Share;
    writeValues("share_functions", One.Shares, std::mem_fn(&Share::Function));
    writeValues("share_files", One.Shares, std::mem_fn(&Share::File));
    writeValues("share_weights", One.Shares, std::mem_fn(&Share::Weight));
  }

  unsigned lineOf(const FunctionRow &Row) const {
    const Definition *Function = Account.definitionOf(Row);
    return Function ? Function->Line : 0;
  }

  void writeFunction(const FunctionRow &Row) {
    Data.attribute("name", asUTF8(fullName(Row.ProfileName)));
    Data.attribute("file", asUTF8(splitPath(Row.ProfileName).first));
    Data.attribute("profile_name", asUTF8(Row.ProfileName));
    Data.attribute("weight", Row.Weight);
    if (Account.HasBuild)
      Data.attribute("fit", nameOf(Row.Outcome));
    Data.attribute("short_name", asUTF8(shortName(Row.ProfileName)));
    Data.attribute("source", asUTF8(Account.Files[Row.File].Name));
    Data.attribute("line", lineOf(Row));
  }

  /// An array for each field takes a browser far less time and memory than an
  /// object for each function.
  void writeColumns() {
    auto Column = [&](StringRef Key, auto ValueOf) {
      writeValues(Key, Account.Functions, ValueOf);
    };
    Column("name", [](const FunctionRow &Row) {
      return asUTF8(shortName(Row.ProfileName));
    });
    Column("full_name", [&](const FunctionRow &Row) {
      // Nested templates can make more text than a browser holds in a string.
      constexpr ptrdiff_t NumAlwaysWhole = 10000;
      constexpr size_t MaxLength = 600;
      std::string Name = fullName(Row.ProfileName);
      bool Fits = Name.size() <= MaxLength ||
                  &Row - Account.Functions.data() < NumAlwaysWhole;
      return asUTF8(Fits ? Name : bareName(Row.ProfileName));
    });
    Column("weight", std::mem_fn(&FunctionRow::Weight));
    Column("file", std::mem_fn(&FunctionRow::File));
    Column("line", [&](const FunctionRow &Row) { return lineOf(Row); });
    if (Account.HasBuild)
      Column("fit", [](const FunctionRow &Row) { return nameOf(Row.Outcome); });
  }

  void writeListing(const Listing &One) {
    Data.attribute("function", One.Function);
    Data.attribute("first_line", One.FirstLine);
    Data.attribute("problem", One.Problem);
    writeValues("actions", One.OtherActions, asUTF8);
    writeList("lines", One.Lines, [&](const Listing::Line &Line) {
      Data.attribute("text", asUTF8(Line.Text));
      if (Line.Count)
        Data.attribute("count", *Line.Count);
      if (!Line.Actions.empty())
        writeValues("actions", Line.Actions, asUTF8);
    });
  }

  const Report &Account;
  json::OStream Data;
  bool ForPage;
};

} // namespace

void printJSON(const Report &Account, raw_ostream &Out) {
  DataWriter(Account, Out, /*ForPage=*/false).write();
  Out << '\n';
}

void printHTML(const Report &Account, raw_ostream &Out) {
  static constexpr StringLiteral Page =
#include "ReportPage.inc"
      ;
  std::string Data;
  raw_string_ostream Stream(Data);
  DataWriter(Account, Stream, /*ForPage=*/true).write();
  auto [Before, After] = Page.split("{/*data*/}");
  Out << Before;
  // Only `</` and `<!` mean anything inside a script element, and JSON has them
  // only inside strings.
  for (StringRef Part : split(Data, '<')) {
    if (Part.begin() != Data.data())
      Out << (Part.starts_with("/") || Part.starts_with("!") ? "\\u003c" : "<");
    Out << Part;
  }
  Out << After;
}

} // namespace xpgo
