//===- SourceFilter.cpp - Which source files a coverage report is about ---===//

#include "SourceFilter.h"
#include "Messages.h"
#include "Process.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

Expected<SourceFilter> SourceFilter::make(StringRef Root,
                                          ArrayRef<std::string> Excluded) {
  SmallString<128> Real;
  if (sys::fs::real_path(Root, Real) || !sys::fs::is_directory(Real))
    return createStringError("'" + Root +
                             "' is not a folder; give --root the one that "
                             "holds the project's sources");
  SourceFilter Filter;
  Filter.Root = Real.str();
  for (StringRef Text : Excluded) {
    Expected<GlobPattern> Pattern = GlobPattern::create(
        sys::path::remove_leading_dotslash(Text).rtrim('/'));
    if (!Pattern)
      return createStringError("bad pattern in --exclude='" + Text +
                               "': " + toString(Pattern.takeError()));
    Filter.Exclusions.push_back({Text, *Pattern});
  }
  return Filter;
}

const std::string &SourceFilter::nameOf(StringRef Path) {
  auto [Entry, IsNew] = Names.try_emplace(Path);
  if (IsNew) {
    SmallString<128> Real;
    if (sys::fs::real_path(Path, Real))
      Real = absolutePath(Path);
    StringRef Name = Real;
    Name.consume_front(StringRef(Root).rtrim('/').str() + "/");
    Entry->second = Name;
  }
  return Entry->second;
}

/// A pattern may match the file or a folder above it, by path or by name.
bool SourceFilter::isExcluded(StringRef Name) {
  bool Found = false;
  for (; !Name.empty(); Name = sys::path::parent_path(Name))
    for (Exclusion &One : Exclusions)
      if (One.Pattern.match(Name) ||
          One.Pattern.match(sys::path::filename(Name)) ||
          (One.Text.starts_with("/") &&
           One.Pattern.match(Root + "/" + Name.str())))
        Found = One.HasMatched = true;
  return Found;
}

void SourceFilter::warnOfUnusedPatterns() const {
  for (const Exclusion &One : Exclusions)
    if (!One.HasMatched)
      printWarning("--exclude='" + One.Text +
                   "' matches no file of the build under '" + Root + "'");
}

bool SourceFilter::covers(StringRef Name) {
  auto [Entry, IsNew] = Verdicts.try_emplace(Name);
  if (IsNew)
    Entry->second = sys::path::is_relative(Name) && !isExcluded(Name) &&
                    sys::fs::exists(Root + "/" + Name);
  return Entry->second;
}

} // namespace xpgo
