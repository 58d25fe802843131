//===- ReportText.cpp - A report for a terminal ---------------------------===//

#include "Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {
namespace {

class TextPrinter {
public:
  TextPrinter(const Report &Account, const TextStyle &Style, raw_ostream &Out)
      : Account(Account), Style(Style), Out(Out) {}

  void print() {
    Out << "Profile '" << printable(Account.Profile)
        << "': " << Account.Functions.size()
        << " functions ran, with a weight of " << Account.TotalWeight
        << " (the sum of their counters)\n";
    printTotals("Binaries", Account.Binaries);
    printTotals("Source files", Account.Files);
    printFunctions("Hottest functions", std::nullopt);
    if (Account.HasBuild) {
      printPromotions();
      printFunctions("Matched functions", Fit::Matched);
      printFunctions("Lost functions", Fit::Lost);
    }
    printIdle("Never ran", Group::NeverRan);
    printIdle("Excluded", Group::Excluded);
    printVerdict();
  }

private:
  void printWeight(uint64_t Weight) {
    Out << llvm::format("%5.1f%% %14" PRIu64 "  ", Account.percentOf(Weight),
                        Weight);
  }

  template <typename Row>
  void printTotals(StringRef Title, const std::vector<Row> &Groups) {
    auto Ran = make_filter_range(
        Groups, [](const Group &One) { return One.State == Group::Ran; });
    if (all_of(Ran, [](const Group &One) { return One.Name.empty(); }))
      return;
    Style.printList(Out, Title + ", and how many of their functions ran", Ran,
                    [&](const Group &One) {
                      printWeight(One.Weight);
                      std::string NumRan = utostr(One.NumRan);
                      if (!One.Name.empty())
                        NumRan += " of " + utostr(One.NumFunctions);
                      Out << right_justify(NumRan, 12) << "  "
                          << (One.Name.empty() ? "(not known)"
                                               : printable(One.Name));
                    });
  }

  void printFunctions(StringRef Title, std::optional<Fit> Only) {
    auto Rows =
        make_filter_range(Account.Functions, [&](const FunctionRow &Row) {
          return !Only || Row.Outcome == *Only;
        });
    Style.printList(Out, Title, Rows, [&](const FunctionRow &Row) {
      printWeight(Row.Weight);
      if (Account.HasBuild)
        Out << left_justify(nameOf(Row.Outcome), 9);
      Out << Style.function(Row.ProfileName,
                            shortPath(Account.Files[Row.File].Name));
    });
  }

  StringRef shortPath(StringRef Path) const {
    return Style.FullNames ? Path : sys::path::filename(Path);
  }

  void printPromotions() {
    constexpr size_t MaxWidth = 56;
    auto PrintCall = [&](const Promotion &Call) {
      std::string Caller = Style.function(Call.Caller);
      bool Fits =
          Caller.size() + Style.function(Call.Target).size() <= MaxWidth;
      Out << Call.Count << " of " << Call.Total << "  " << Caller
          << (Fits ? " -> " : "\n      -> ")
          << Style.function(Call.Target, shortPath(Call.Place));
    };
    Style.printList(Out, "Promoted calls", Account.Build.Promotions, PrintCall);
  }

  void printIdle(StringRef Title, Group::StateKind State) {
    std::vector<std::pair<StringRef, const Group *>> Rows;
    for (bool IsLibrary : {true, false})
      for (const BinaryRow &Binary : Account.Binaries)
        if (Binary.State == State && Binary.IsLibrary == IsLibrary)
          Rows.emplace_back(IsLibrary ? "library" : "program", &Binary);
    for (const Group &File : Account.Files)
      if (File.State == State)
        Rows.emplace_back("file", &File);
    Style.printList(Out, Title, Rows, [&](const auto &Row) {
      auto [Kind, One] = Row;
      Out << left_justify(Kind, 9) << printable(One->Name);
      if (State == Group::NeverRan)
        Out << " (" << One->NumFunctions
            << (One->NumFunctions == 1 ? " function)" : " functions)");
    });
  }

  void printVerdict() {
    Out << "\nTrained: " << Account.Functions.size() << " of "
        << Account.NumFunctions << " functions\n";
    if (Account.HasBuild) {
      Out << llvm::format("Applied: %.1f%% of the weight (",
                          Account.appliedPercent());
      ListSeparator Comma;
      for (Fit Outcome : {Fit::Exact, Fit::Matched, Fit::Lost})
        Out << Comma << Account.tally(Outcome).Functions << ' '
            << nameOf(Outcome);
      Out << (Account.Concerns.empty() ? ")\n"
                                       : "), but the training is in doubt\n");
    }
    for (const Concern &One : Account.Concerns)
      Out << "Warning: " << One.Message << '\n';
  }

  const Report &Account;
  const TextStyle &Style;
  raw_ostream &Out;
};

} // namespace

void printText(const Report &Account, const TextStyle &Style,
               raw_ostream &Out) {
  TextPrinter(Account, Style, Out).print();
}

} // namespace xpgo
