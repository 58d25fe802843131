//===- FunctionNames.cpp - The spellings of a function's name -------------===//

#include "Profile/FunctionNames.h"

using namespace llvm;

namespace xpgo {

std::pair<StringRef, StringRef> splitPath(StringRef Name) {
  // Older and front-end profiles have a colon; Objective-C symbols have too.
  size_t Separator = Name.rfind(';');
  if (Separator == StringRef::npos && !Name.ends_with("]"))
    Separator = Name.rfind(':');
  if (Separator == StringRef::npos)
    return {"", Name};
  return {Name.take_front(Separator), Name.drop_front(Separator + 1)};
}

/// A leading dot, as in `.omp_outlined.`, starts no suffix.
static size_t suffixStart(StringRef Symbol) {
  return std::min(Symbol.find('.', Symbol.find_first_not_of('.')),
                  Symbol.size());
}

StringRef canonicalName(StringRef Name) {
  constexpr StringLiteral Unique = ".__uniq.";
  StringRef Symbol = splitPath(Name).second;
  size_t UniqueStart = Symbol.find(Unique);
  size_t End = UniqueStart == StringRef::npos
                   ? suffixStart(Symbol)
                   : Symbol.find('.', UniqueStart + Unique.size());
  return Name.drop_back(Symbol.substr(End).size());
}

StringRef bareName(StringRef Name) {
  StringRef Symbol = splitPath(Name).second;
  return Symbol.take_front(suffixStart(Symbol));
}

} // namespace xpgo
