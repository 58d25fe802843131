//===- ReportText.cpp - A report for a terminal ---------------------------===//

#include "Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace xpgo {

/// A name or a path may hold bytes that a terminal would obey.
static std::string printable(std::string Text) {
  for (char &Letter : Text)
    if (static_cast<unsigned char>(Letter) < ' ' || Letter == '\x7f')
      Letter = '?';
  return Text;
}

static void printRest(size_t NumRows, size_t MaxRows, raw_ostream &Out) {
  if (NumRows > MaxRows)
    Out << "  ... and " << NumRows - MaxRows << " more\n";
}

static void printFunctions(const Report &Account, StringRef Title,
                           std::optional<Fit> Only, size_t MaxRows,
                           raw_ostream &Out) {
  size_t NumRows = 0;
  for (const FunctionRow &Row : Account.Functions) {
    if (Only && Row.Outcome != *Only)
      continue;
    if (!NumRows)
      Out << '\n' << Title << ":\n";
    if (++NumRows > MaxRows)
      continue;
    Out << format("  %5.1f%% %14" PRIu64 "  ", Account.percentOf(Row.Weight),
                  Row.Weight);
    if (Account.HasBuild)
      Out << left_justify(nameOf(Row.Outcome), 9);
    Out << printable(Row.File.empty() ? Row.Name
                                      : Row.Name + " (" + Row.File + ")")
        << '\n';
  }
  printRest(NumRows, MaxRows, Out);
}

static void printPromotions(ArrayRef<Promotion> Calls, size_t MaxRows,
                            raw_ostream &Out) {
  if (!Calls.empty())
    Out << "\nPromoted calls:\n";
  for (const Promotion &Call : Calls.take_front(MaxRows))
    Out << "  " << Call.Count << " of " << Call.Total << "  "
        << printable(Call.Caller + " -> " + Call.Target +
                     (Call.Place.empty() ? "" : " (" + Call.Place + ")"))
        << '\n';
  printRest(Calls.size(), MaxRows, Out);
}

void printText(const Report &Account, size_t MaxRows, raw_ostream &Out) {
  Out << "Profile '" << printable(Account.Profile)
      << "': " << Account.Functions.size()
      << " functions ran, with a weight of " << Account.TotalWeight
      << " (the sum of their counters)\n";
  printFunctions(Account, "Hottest functions", std::nullopt, MaxRows, Out);
  if (!Account.HasBuild)
    return;
  printPromotions(Account.Promotions, MaxRows, Out);
  printFunctions(Account, "Matched functions", Fit::Matched, MaxRows, Out);
  printFunctions(Account, "Lost functions", Fit::Lost, MaxRows, Out);
  Out << format("\nApplied: %.1f%% of the weight (", Account.appliedPercent());
  ListSeparator Comma;
  for (Fit Outcome : {Fit::Exact, Fit::Matched, Fit::Lost})
    Out << Comma << Account.tally(Outcome).Functions << ' ' << nameOf(Outcome);
  Out << ")\n";
}

} // namespace xpgo
