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

// A demangler would be many times slower, and this runs on a profile's every
// name.
SmallString<64> plainName(StringRef Name) {
  StringRef Symbol = bareName(Name);
  StringRef Rest = Symbol;
  if (!Rest.consume_front("_Z"))
    return Symbol;
  bool IsNested = Rest.consume_front("N");
  SmallString<64> Plain;
  do {
    Rest.consume_front("L"); // It is static.
    size_t Length = 0;
    if (Rest.consumeInteger(10, Length) || Length > Rest.size())
      return Symbol;
    if (!Rest.starts_with("_GLOBAL__N"))
      Plain.append({Plain.empty() ? "" : "::", Rest.take_front(Length)});
    Rest = Rest.drop_front(Length);
  } while (IsNested && !Rest.starts_with("E"));
  return Rest.starts_with("I") ? Symbol : Plain.str();
}

} // namespace xpgo
