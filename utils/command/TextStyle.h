//===- TextStyle.h - How lists and names look in a terminal ---------------===//

#ifndef XPGO_UTILS_TEXTSTYLE_H
#define XPGO_UTILS_TEXTSTYLE_H

#include "Commands.h"
#include "ReadableNames.h"
#include "llvm/Support/raw_ostream.h"

namespace xpgo {

struct TextStyle {
  // Not explicit, since most callers only choose the length.
  TextStyle(size_t MaxRows, bool FullNames = false)
      : MaxRows(MaxRows), FullNames(FullNames) {}

  /// With its file, if \p File is not empty.
  std::string function(llvm::StringRef Name, llvm::StringRef File = "") const {
    return printable((FullNames ? fullName(Name) : shortName(Name)) +
                     (File.empty() ? "" : " (" + File.str() + ")"));
  }

  /// Prints nothing if there are no \p Rows.
  template <typename Range, typename Printer>
  void printList(llvm::raw_ostream &Out, const llvm::Twine &Title,
                 const Range &Rows, Printer PrintRow) const {
    size_t NumRows = 0;
    for (const auto &Row : Rows) {
      if (!NumRows)
        Out << '\n' << Title << ":\n";
      if (++NumRows > MaxRows)
        continue;
      Out << "  ";
      PrintRow(Row);
      Out << '\n';
    }
    if (NumRows > MaxRows)
      Out << "  ... and " << NumRows - MaxRows << " more\n";
  }

  size_t MaxRows;
  bool FullNames;
};

struct TextOptions {
  explicit TextOptions(CommandLine &Line)
      : Top("top", llvm::cl::init(20), llvm::cl::value_desc("rows"),
            llvm::cl::cat(Line.Category),
            llvm::cl::desc("The length of each list in text (default: 20)")),
        FullNames("full-names", llvm::cl::cat(Line.Category),
                  llvm::cl::desc("Do not shorten C++ names in text")) {}

  TextStyle style() const { return {Top, FullNames}; }

  llvm::cl::opt<unsigned> Top;
  llvm::cl::opt<bool> FullNames;
};

} // namespace xpgo

#endif
