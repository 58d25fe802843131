//===- ReportData.cpp - A report as JSON, alone or in a page --------------===//

#include "Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace xpgo {

static std::string text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

static void writeFunction(const Report &Account, const FunctionRow &Row,
                          json::OStream &Data) {
  Data.attribute("name", text(Row.Name));
  Data.attribute("file", text(Row.File));
  Data.attribute("profile_name", text(Row.ProfileName));
  Data.attribute("weight", Row.Weight);
  if (Account.HasBuild)
    Data.attribute("fit", nameOf(Row.Outcome));
}

static void writeBuild(const Report &Account, json::OStream &Data) {
  Data.attributeBegin("applied_percent");
  Data.rawValue(formatv("{0:f1}", Account.appliedPercent()).str());
  Data.attributeEnd();
  for (Fit Outcome : {Fit::Exact, Fit::Matched, Fit::Lost}) {
    Tally Sum = Account.tally(Outcome);
    Data.attribute(nameOf(Outcome), json::Object{{"functions", Sum.Functions},
                                                 {"weight", Sum.Weight}});
  }
  Data.attributeArray("promoted_calls", [&] {
    for (const Promotion &Call : Account.Promotions)
      Data.value(json::Object{{"caller", text(Call.Caller)},
                              {"target", text(Call.Target)},
                              {"place", text(Call.Place)},
                              {"count", Call.Count},
                              {"total", Call.Total}});
  });
}

static void writeData(const Report &Account, json::OStream Data) {
  Data.object([&] {
    Data.attribute("profile", text(Account.Profile));
    Data.attribute("total_weight", Account.TotalWeight);
    if (Account.HasBuild)
      writeBuild(Account, Data);
    Data.attributeArray("functions", [&] {
      for (const FunctionRow &Row : Account.Functions)
        Data.object([&] { writeFunction(Account, Row, Data); });
    });
  });
}

void printJSON(const Report &Account, raw_ostream &Out) {
  writeData(Account, json::OStream(Out, /*IndentSize=*/2));
  Out << '\n';
}

void printHTML(const Report &Account, raw_ostream &Out) {
  static constexpr StringLiteral Page =
#include "ReportPage.inc"
      ;
  std::string Data;
  raw_string_ostream Stream(Data);
  writeData(Account, json::OStream(Stream));
  auto [Before, After] = Page.split("{/*data*/}");
  // Only `<` can end a script element, and JSON has it only inside strings.
  Out << Before << join(split(Data, '<'), "\\u003c") << After;
}

} // namespace xpgo
