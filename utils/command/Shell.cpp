//===- Shell.cpp - Write words for the shell ------------------------------===//

#include "Shell.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace xpgo {

bool isOneWord(StringRef Text) {
  return !Text.empty() && all_of(Text, [](char Letter) {
    return isAlnum(Letter) || StringRef("+-./=_").contains(Letter);
  });
}

std::string quoteWords(const Command &Words) {
  Command Quoted;
  for (const std::string &Word : Words)
    Quoted.push_back(
        isOneWord(Word) ? Word : "'" + join(split(Word, '\''), "'\\''") + "'");
  return join(Quoted, " ");
}

} // namespace xpgo
