//===- ReadableNames.cpp - Functions' names as people know them -----------===//
//
// A C++ name loses its return type and the scopes that nobody writes. While it
// is too long, it then loses, in this order: its template arguments, its
// parameters, and its outermost scopes.
//
//===----------------------------------------------------------------------===//

#include "ReadableNames.h"
#include "Profile/FunctionNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace xpgo {

static constexpr size_t ColumnWidth = 48;

static StringRef symbolOf(StringRef Name) {
  return splitPath(Name).second.split(".__uniq.").first.split(".llvm.").first;
}

std::string fullName(StringRef Name) { return demangle(symbolOf(Name)); }

static std::string withoutNoise(StringRef Text) {
  std::string Kept;
  while (!Text.empty()) {
    bool StartsScope = Kept.empty() || !isAlnum(Kept.back());
    if (Text.starts_with("[abi:"))
      Text = Text.split(']').second;
    else if (!StartsScope ||
             !(Text.consume_front("(anonymous namespace)::") ||
               Text.consume_front("__cxx11::") || Text.consume_front("__1::")))
      Kept += std::exchange(Text, Text.drop_front()).front();
  }
  return Kept;
}

/// Its qualified name and its parameters, if \p Name is a C++ function's.
static std::optional<std::string> withoutReturnType(StringRef Name) {
  // A suffix, such as a coroutine's `.resume`, would hide the function.
  std::string Symbol = bareName(Name).str();
  ItaniumPartialDemangler Parts;
  if (!StringRef(Symbol).starts_with("_Z") ||
      Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return std::nullopt;
  std::string Text;
  for (char *Part : {Parts.getFunctionName(nullptr, nullptr),
                     Parts.getFunctionParameters(nullptr, nullptr)}) {
    Text += Part;
    std::free(Part);
  }
  return withoutNoise(Text);
}

/// The length of the token that starts \p Text. An operator's name is one
/// token, since the brackets in `operator<` and `operator()` enclose nothing.
static size_t tokenLength(StringRef Text) {
  auto IsInWord = [](char Letter) { return isAlnum(Letter) || Letter == '_'; };
  StringRef Word = Text.take_while(IsInWord);
  StringRef Rest = Text.drop_front(Word.size());
  if (Word != "operator")
    return Word.empty() ? 1 + Text.starts_with("->") : Word.size();
  // In `operator<<int>`, the second bracket starts the template arguments.
  if (Rest.starts_with("<<") && !StringRef("<=(>,").contains(Rest.data()[2]))
    return Word.size() + 1;
  for (StringRef Symbol : {"()", "<=>", "<<", ">>", "->", "<", ">"})
    if (Rest.starts_with(Symbol))
      return Word.size() + Symbol.size();
  return Word.size();
}

/// The length of the brackets that start \p Text, with all that they enclose.
static size_t groupLength(StringRef Text) {
  size_t Length = 0;
  int Parentheses = 0, Angles = 0;
  do {
    char Letter = Text[Length];
    Parentheses += (Letter == '(') - (Letter == ')');
    // Inside parentheses, an angle may be a comparison.
    if (!Parentheses)
      Angles += (Letter == '<') - (Letter == '>');
    Length += tokenLength(Text.drop_front(Length));
  } while (Length < Text.size() && (Parentheses > 0 || Angles > 0));
  return Length;
}

/// Puts \p Mark in the place of each group that starts with \p Opener, unless
/// the group is shorter.
static std::string fold(const std::string &Name, char Opener, StringRef Mark) {
  std::string Folded;
  for (StringRef Rest = Name; !Rest.empty();) {
    bool Opens = Rest.front() == Opener;
    StringRef Part =
        Rest.take_front(Opens ? groupLength(Rest) : tokenLength(Rest));
    Folded += Opens && Part.size() > Mark.size() ? Mark : Part;
    Rest = Rest.drop_front(Part.size());
  }
  return Folded;
}

std::string shortName(StringRef Name) {
  std::optional<std::string> Text = withoutReturnType(Name);
  if (!Text)
    return fullName(Name);
  if (Text->size() > ColumnWidth)
    Text = fold(*Text, '<', "<...>");
  if (Text->size() > ColumnWidth)
    Text = fold(*Text, '(', "(...)");
  // A method keeps its class, and a lambda the function that it is in.
  StringRef Rest = *Text;
  size_t NumScopes = Rest.contains("::operator()") ? 2 : 1;
  while (Rest.size() > ColumnWidth && Rest.count("::") > NumScopes)
    Rest = Rest.split("::").second;
  return ((Rest.size() < Text->size() ? "...::" : "") + Rest +
          symbolOf(Name).substr(bareName(Name).size()))
      .str();
}

std::string qualifiedName(StringRef Name) {
  std::optional<std::string> Text = withoutReturnType(Name);
  return Text ? fold(fold(*Text, '<', ""), '(', "") : fullName(Name);
}

std::string printable(std::string Text) {
  for (char &Letter : Text)
    if (static_cast<unsigned char>(Letter) < ' ' || Letter == '\x7f')
      Letter = '?';
  return Text;
}

std::string asUTF8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

} // namespace xpgo
