//===- SourceFilter.cpp - Which source files a coverage report is about ---===//

#include "SourceFilter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

Expected<SourceFilter> SourceFilter::make(StringRef Root,
                                          ArrayRef<std::string> Excluded) {
  if (!sys::fs::is_directory(Root))
    return createStringError("'" + Root +
                             "' is not a folder; give --root the one that "
                             "holds the project's sources");
  SourceFilter Filter(Root);
  if (Error Problem =
          Patterns::make("--exclude", Excluded).moveInto(Filter.Exclusions))
    return Problem;
  return Filter;
}

void SourceFilter::warnOfUnusedPatterns() const {
  Exclusions.warnOfUnused("matches no file of the build under '" + root() +
                          "'");
}

bool SourceFilter::covers(StringRef Name) {
  auto [Entry, IsNew] = Verdicts.try_emplace(Name);
  if (IsNew)
    Entry->second = sys::path::is_relative(Name) &&
                    !Exclusions.matchPath(Name, root()) &&
                    sys::fs::exists(root() + "/" + Name);
  return Entry->second;
}

} // namespace xpgo
