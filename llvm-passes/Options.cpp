//===- Options.cpp - xpgo's own options -----------------------------------===//

#include "Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {
namespace {

struct Option {
  StringLiteral Name;
  StringLiteral Values;
  bool ForPlugin;
  bool (*Parse)(Options &, StringRef Value);

  std::string usage() const { return (Name + "=" + Values).str(); }
};

template <std::string Options::*Field>
bool parseText(Options &Parsed, StringRef Value) {
  Parsed.*Field = Value;
  return !Value.empty();
}

template <bool Options::*Field>
bool parseSwitch(Options &Parsed, StringRef Value) {
  Parsed.*Field = Value != "false";
  return Value.empty() || Value == "true" || Value == "false";
}

bool parseCounters(Options &Parsed, StringRef Value) {
  Parsed.Counters = StringSwitch<std::optional<CounterMode>>(Value)
                        .Case("thread", CounterMode::Thread)
                        .Case("atomic", CounterMode::Atomic)
                        .Case("relaxed", CounterMode::Relaxed)
                        .Case("sampled", CounterMode::Sampled)
                        .Default(std::nullopt);
  return Parsed.Counters.has_value();
}

constexpr Option Table[] = {
    {"counters", "thread|atomic|relaxed|sampled", true, parseCounters},
    {"partial-training", "true|false", true,
     parseSwitch<&Options::PartialTraining>},
    {"check-abi", "true|false", true, parseSwitch<&Options::CheckABI>},
    {"tune", "true|false", true, parseSwitch<&Options::Tune>},
    {"profile", "FILE", false, parseText<&Options::Profile>},
    {"remapping", "FILE", false, parseText<&Options::Remapping>},
    {"output", "PATTERN", false, parseText<&Options::Output>},
    {"context-sensitive", "true|false", false,
     parseSwitch<&Options::ContextSensitive>},
    {"profile-checked", "true|false", false,
     parseSwitch<&Options::ProfileChecked>},
    {"function-sections", "true|false", false,
     parseSwitch<&Options::FunctionSections>},
    // Only there to be hashed into the key of lld's ThinLTO cache.
    {"cache-key", "TEXT", false, [](Options &, StringRef) { return true; }},
};

} // namespace

Expected<Options> parseOptions(ArrayRef<std::string> Arguments,
                               OptionSource Source) {
  auto Known = make_filter_range(Table, [&](const Option &Row) {
    return Row.ForPlugin || Source == OptionSource::Pass;
  });
  Options Parsed;
  for (StringRef Argument : Arguments) {
    auto [Name, Value] = Argument.split('=');
    auto Row = find_if(Known, [Name = Name](const Option &Candidate) {
      return Candidate.Name == Name;
    });
    if (Row == Known.end())
      return createStringError(
          "unknown option '" + Name + "'; the options are " +
          join(map_to_vector(Known, std::mem_fn(&Option::usage)), ", "));
    if (!Row->Parse(Parsed, Value))
      return createStringError("bad value in option '" + Argument +
                               "'; write " + Row->usage());
  }
  return Parsed;
}

static constexpr StringLiteral NoteName = "xpgo.options";

void recordOptions(Module &M, ArrayRef<std::string> Arguments) {
  for (const std::string &Argument : Arguments)
    M.getOrInsertNamedMetadata(NoteName)->addOperand(
        MDNode::get(M.getContext(), MDString::get(M.getContext(), Argument)));
}

std::vector<std::string> recordedOptions(const Module &M) {
  std::vector<std::string> Arguments;
  if (const NamedMDNode *Record = M.getNamedMetadata(NoteName))
    for (const MDNode *Node : Record->operands())
      for (const MDOperand &Operand : Node->operands())
        if (const auto *Text = dyn_cast_or_null<MDString>(Operand))
          Arguments.push_back(Text->getString().str());
  return Arguments;
}

} // namespace xpgo
