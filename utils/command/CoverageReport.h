//===- CoverageReport.h - Show a coverage set, through llvm-cov -----------===//

#ifndef XPGO_UTILS_COVERAGEREPORT_H
#define XPGO_UTILS_COVERAGEREPORT_H

#include "CoverageSet.h"
#include "Process.h"

namespace xpgo {

class CoverageReport {
public:
  /// Writes what llvm-cov reads into \p Scratch, an empty folder.
  static llvm::Expected<CoverageReport>
  make(const CoverageSet &Set, llvm::StringRef Root, llvm::StringRef Scratch);

  /// Returns the percentage of all lines that ran.
  llvm::Expected<double> printTable(llvm::raw_ostream &Out) const;
  llvm::Error writePage(llvm::StringRef Folder) const;
  llvm::Error writeLcov(llvm::StringRef Path) const;

private:
  /// Returns the standard output of llvm-cov with \p Action.
  llvm::Expected<std::string> ask(Command Action) const;

  std::string Root;
  std::string Scratch;
  bool HasDecisions = false;
};

} // namespace xpgo

#endif
