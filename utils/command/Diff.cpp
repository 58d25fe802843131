//===- Diff.cpp - xpgo diff -----------------------------------------------===//

#include "Commands.h"
#include "Comparison.h"
#include "Profile/FunctionNames.h"
#include "TextStyle.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace xpgo {

static void printText(const Comparison &Result, const TextStyle &Style,
                      raw_ostream &Out) {
  for (auto [Label, Total] :
       {std::pair("Old", &Result.Old), {"New", &Result.New}})
    Out << Label << " '" << printable(Total->Path) << "': " << Total->NumRan
        << " functions ran, with a weight of " << Total->Weight << '\n';
  auto PrintRow = [&](const Comparison::Function &Row) {
    Out << llvm::format("%6.2f%% -> %6.2f%%  ", Row.Old.Percent,
                        Row.New.Percent)
        << Style.function(Row.ProfileName, splitPath(Row.ProfileName).first)
        << (Row.IsEdited ? ", edited" : "");
  };
  Style.printList(Out, "Turned hot", Result.TurnedHot, PrintRow);
  Style.printList(Out, "Turned cold", Result.TurnedCold, PrintRow);
  Style.printList(Out, "Other changes", Result.OtherChanges, PrintRow);
  Out << llvm::format("\nOverlap: %.3f%% (", Result.OverlapPercent)
      << Result.TurnedHot.size() << " turned hot, " << Result.TurnedCold.size()
      << " turned cold)\n";
}

static void writePercent(json::OStream &Data, StringRef Key, double Value) {
  Data.attributeBegin(Key);
  Data.rawValue(formatv("{0:f3}", Value).str());
  Data.attributeEnd();
}

static void writeFunction(const Comparison::Function &Row,
                          json::OStream &Data) {
  Data.attribute("name", asUTF8(fullName(Row.ProfileName)));
  Data.attribute("short_name", asUTF8(shortName(Row.ProfileName)));
  Data.attribute("file", asUTF8(splitPath(Row.ProfileName).first));
  Data.attribute("profile_name", asUTF8(Row.ProfileName));
  Data.attribute("old_weight", Row.Old.Weight);
  Data.attribute("new_weight", Row.New.Weight);
  writePercent(Data, "old_percent", Row.Old.Percent);
  writePercent(Data, "new_percent", Row.New.Percent);
  Data.attribute("edited", Row.IsEdited);
}

static void printJSON(const Comparison &Result, raw_ostream &Out) {
  json::OStream Data(Out, /*IndentSize=*/2);
  auto WriteTotal = [&](StringRef Key, const Comparison::Total &Total) {
    Data.attribute(Key, json::Object{{"profile", asUTF8(Total.Path)},
                                     {"total_weight", Total.Weight},
                                     {"functions_ran", Total.NumRan}});
  };
  auto WriteList = [&](StringRef Key, ArrayRef<Comparison::Function> Rows) {
    Data.attributeArray(Key, [&] {
      for (const Comparison::Function &Row : Rows)
        Data.object([&] { writeFunction(Row, Data); });
    });
  };
  Data.object([&] {
    WriteTotal("old", Result.Old);
    WriteTotal("new", Result.New);
    writePercent(Data, "overlap_percent", Result.OverlapPercent);
    WriteList("turned_hot", Result.TurnedHot);
    WriteList("turned_cold", Result.TurnedCold);
    WriteList("other_changes", Result.OtherChanges);
  });
  Out << '\n';
}

Error runDiff(CommandLine &Line) {
  cl::cat Own(Line.Category);
  cl::list<std::string> Profiles(cl::Positional, Own, cl::desc("OLD NEW"));
  cl::opt<bool> JSON("json", Own, cl::desc("Write JSON"));
  TextOptions Text(Line);
  cl::opt<double> MinOverlap("min-overlap", cl::value_desc("percent"), Own,
                             cl::desc("Fail if the overlap is less"));
  Line.parse("Show how far two profiles overlap, and what turned hot or cold.");
  if (Profiles.size() != 2)
    return createStringError(
        "give two profiles or folders, as in 'xpgo diff OLD NEW'");
  if (!(MinOverlap >= 0 && MinOverlap <= 100))
    return createStringError("--min-overlap must be from 0 to 100");

  Expected<Comparison> Result = Comparison::make(Profiles[0], Profiles[1]);
  if (!Result)
    return Result.takeError();
  if (JSON)
    printJSON(*Result, outs());
  else
    printText(*Result, Text.style(), outs());
  if (Result->OverlapPercent >= MinOverlap)
    return Error::success();
  return createStringError(
      formatv("'{0}' and '{1}' overlap by only {2:f3}%, and --min-overlap asks "
              "for {3:f3}%; if the new training is typical, use its profile",
              Profiles[0], Profiles[1], Result->OverlapPercent,
              MinOverlap.getValue())
          .str());
}

} // namespace xpgo
