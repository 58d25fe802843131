//===- re2_search.cpp - Search and edit the lines of C headers ------------===//
//
// usage: re2 FILE
//
// Patterns without captures run in RE2's DFA. Those with captures also run in
// its one-pass and backtracking engines.
//
//===----------------------------------------------------------------------===//

#include "re2/re2.h"
#include <deque>
#include <fstream>
#include <iostream>
#include <map>

int main(int NumArguments, char **Arguments) {
  std::ifstream Input(NumArguments == 2 ? Arguments[1] : "");
  if (!Input)
    return 2;
  std::deque<RE2> Searches;
  for (const char *Pattern :
       {R"((?i)copyright|licen[cs]e|warranty)", R"(\b0x[0-9a-fA-F]+[uUlL]*\b)",
        R"([a-z]+[A-Z]\w*\s*\()", R"(^\s*(?:struct|class|enum)\s+\w+)"})
    Searches.emplace_back(Pattern);
  const RE2 Directive(R"(^#\s*([a-z]+) +(\w+))");
  const RE2 Declaration(R"((\w+)[ \t*&]+(\w+)(?:\[.*\])?[;,)])");
  const RE2 Number(R"(\b(\d+)\b)");

  std::map<std::string, size_t> Counts;
  std::string Line, Kind, Name;
  while (std::getline(Input, Line)) {
    for (const RE2 &Search : Searches)
      if (RE2::PartialMatch(Line, Search))
        ++Counts[Search.pattern()];
    if (RE2::PartialMatch(Line, Directive, &Kind, &Name))
      Counts[Kind] += Name.size();
    re2::StringPiece Rest(Line);
    while (RE2::FindAndConsume(&Rest, Declaration, &Kind, &Name))
      Counts[Kind] += Name.size();
    if (RE2::GlobalReplace(&Line, Number, R"(<\1>)"))
      Counts["edited bytes"] += Line.size();
  }
  for (const auto &[Key, Count] : Counts)
    std::cout << Key << ' ' << Count << '\n';
}
