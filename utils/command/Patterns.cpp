//===- Patterns.cpp - The wildcard patterns that one option was given -----===//

#include "Patterns.h"
#include "Messages.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

Expected<Patterns> Patterns::make(StringRef Option, ArrayRef<std::string> Texts,
                                  BadSyntax IfBad) {
  Patterns Made;
  Made.Option = Option;
  for (StringRef Given : Texts) {
    StringRef Text = sys::path::remove_leading_dotslash(Given).rtrim('/');
    Expected<GlobPattern> Glob = GlobPattern::create(Text);
    if (!Glob && IfBad == Refuse)
      return createStringError("bad pattern in " + Option + "='" + Given +
                               "': " + toString(Glob.takeError()));
    Made.All.push_back({Given, Text, expectedToOptional(std::move(Glob))});
  }
  return Made;
}

bool Patterns::Pattern::match(StringRef Name) {
  bool Matches = !Name.empty() && (Name == Text || (Glob && Glob->match(Name)));
  HasMatched |= Matches;
  return Matches;
}

bool Patterns::match(StringRef Name) {
  // Each is tried, or one could seem to be unused.
  return count_if(All, [&](Pattern &One) { return One.match(Name); });
}

bool Patterns::matchPath(StringRef Path, StringRef Root) {
  bool IsOutside = Path.starts_with("/") || Path.starts_with("../");
  bool Found = false;
  for (Pattern &One : All) {
    std::string Whole = One.Text.starts_with("/") && !Path.starts_with("/")
                            ? (Root + "/" + Path).str()
                            : Path.str();
    for (StringRef Start = Whole; !Start.empty();
         Start = sys::path::parent_path(Start))
      for (StringRef Run = Start; !Run.empty(); Run = Run.split('/').second)
        if (IsOutside || Run == Start || !Run.contains('/'))
          Found |= One.match(Run);
  }
  return Found;
}

void Patterns::warnOfUnused(const Twine &Complaint) const {
  for (const Pattern &One : All)
    if (!One.HasMatched)
      printWarning(Option + "='" + One.Given + "' " + Complaint);
}

} // namespace xpgo
