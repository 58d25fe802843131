//===- TextProfile.cpp - Read llvm-profdata's text format -----------------===//

#include "Profile/TextProfile.h"
#include "Profile/ProfileVersion.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace xpgo {
namespace {

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) { advance(); }

  ParsedProfile parse() {
    ParsedProfile Profile;
    while (ok() && Line.starts_with(":"))
      Profile.Kind |= parseFlag();
    if (!static_cast<bool>(Profile.Kind & InstrProfKind::IRInstrumentation))
      Profile.Kind |= InstrProfKind::FrontendInstrumentation;
    if (!ok())
      return {Profile.Kind, {}, {{"", Problem}}};
    while (!Line.empty()) {
      Parser Start = *this;
      NamedInstrProfRecord Record = parseRecord();
      if (ok()) {
        Profile.Records.push_back(std::move(Record));
        continue;
      }
      Profile.Problems.push_back({Record.Name, Problem});
      *this = Start;
      skipRecord();
    }
    return Profile;
  }

private:
  bool ok() const { return Problem.empty(); }

  void expected(const Twine &What) {
    if (!ok())
      return;
    Problem = ("line " + Twine(LineNumber) + " should hold " + What).str();
    if (Line.empty())
      Problem += ", but the file ends";
  }

  /// Returns the current line, and moves to the next that has content.
  StringRef advance() {
    StringRef Current = std::exchange(Line, "");
    while (Line.empty() && !Rest.empty()) {
      std::tie(Line, Rest) = Rest.split('\n');
      Line = Line.trim();
      if (Line.starts_with("#"))
        Line = "";
      ++LineNumber;
    }
    return Current;
  }

  /// llvm-profdata writes this comment after the name that starts a record.
  void skipRecord() {
    do
      advance();
    while (!Line.empty() && !Rest.ltrim().starts_with("# Func Hash:"));
  }

  uint64_t toNumber(StringRef Digits, const Twine &What, uint64_t Limit) {
    uint64_t Value = 0;
    unsigned Radix = Digits.starts_with("0x") ? 0 : 10;
    if (Digits.trim().getAsInteger(Radix, Value) || Value > Limit)
      expected(What);
    return ok() ? Value : 0;
  }

  uint64_t parseNumber(const Twine &What, uint64_t Limit = UINT64_MAX) {
    uint64_t Value = toNumber(Line, What, Limit);
    advance();
    return Value;
  }

  InstrProfKind parseFlag() {
    using Kind = InstrProfKind;
    auto Flag =
        StringSwitch<std::optional<Kind>>(Line)
            .CaseLower(":ir", Kind::IRInstrumentation)
            .CaseLower(":csir",
                       Kind::IRInstrumentation | Kind::ContextSensitive)
            .CaseLower(":fe", Kind::FrontendInstrumentation)
            .CaseLower(":entry_first", Kind::FunctionEntryInstrumentation)
            .CaseLower(":not_entry_first", Kind::Unknown)
            .CaseLower(":instrument_loop_entries",
                       CanCountLoopEntries ? std::optional(LoopEntriesKind)
                                           : std::nullopt)
            .Default(std::nullopt);
    if (!Flag)
      expected("a kind of profile, such as :ir");
    advance();
    return Flag.value_or(Kind::Unknown);
  }

  NamedInstrProfRecord parseRecord() {
    NamedInstrProfRecord Record;
    Record.Name = advance();
    Record.Hash = parseNumber("a function's hash");
    for (uint64_t Left = parseNumber("a number of counters"); Left && ok();
         --Left)
      Record.Counts.push_back(parseNumber("a count"));
    if (Line.consume_front("$"))
      for (uint64_t Left = parseNumber("a bitmap's size"); Left && ok(); --Left)
        Record.BitmapBytes.push_back(parseNumber("a byte", UINT8_MAX));
    if (!Line.empty() && all_of(Line, isDigit))
      for (uint64_t Left = parseNumber("a function's name", IPVK_Last + 1);
           Left && ok(); --Left)
        parseSites(Record);
    return Record;
  }

  void parseSites(InstrProfRecord &Record) {
    uint32_t Kind = parseNumber("a kind of value", IPVK_Last);
    if (Record.getNumValueSites(Kind))
      expected("the sites of another kind of value");
    uint32_t NumSites = parseNumber("a number of sites", UINT16_MAX);
    for (uint32_t Site = 0; Site < NumSites && ok(); ++Site) {
      SmallVector<InstrProfValueData> Values;
      for (uint64_t Left = parseNumber("a number of values"); Left && ok();
           --Left)
        Values.push_back(parseValue(Kind));
      Record.addValueData(Kind, Site, Values, nullptr);
    }
  }

  InstrProfValueData parseValue(uint32_t Kind) {
    auto [Value, Count] = Line.rsplit(':');
    InstrProfValueData Parsed{0, toNumber(Count, "VALUE:COUNT", UINT64_MAX)};
    if (Kind == IPVK_MemOPSize)
      Parsed.Value = toNumber(Value, "SIZE:COUNT", UINT64_MAX);
    else if (!InstrProfSymtab::isExternalSymbol(Value))
      Parsed.Value = IndexedInstrProf::ComputeHash(Value);
    advance();
    return Parsed;
  }

  StringRef Rest;
  StringRef Line;
  uint64_t LineNumber = 0;
  std::string Problem;
};

} // namespace

ParsedProfile parseTextProfile(StringRef Text) { return Parser(Text).parse(); }

} // namespace xpgo
