//===- StockSwitches.cpp - The -mllvm switches of the passes that xpgo replaces
//===//

#include "StockSwitches.h"
#include "Diagnostics.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace xpgo {

/// Null unless it is on the command line.
static const cl::Option *find(StringRef Name) {
  const cl::Option *Switch = cl::getRegisteredOptions().lookup(Name);
  return Switch && Switch->getNumOccurrences() ? Switch : nullptr;
}

template <typename Type>
static Type valueOf(StringRef Name, const Type &Default = {}) {
  const auto *Switch = dynamic_cast<const cl::opt<Type> *>(find(Name));
  return Switch ? Switch->getValue() : Default;
}

StockSwitches StockSwitches::given() {
  return {valueOf<bool>("pgo-instrument-entry"),
          valueOf<bool>("pgo-instrument-loop-entries"),
          valueOf<bool>("pgo-function-entry-coverage"),
          valueOf<bool>("disable-vp"),
          valueOf<bool>("disable-icp"),
          valueOf<bool>("disable-memop-opt"),
          valueOf<bool>("instrprof-atomic-counter-update-all"),
          valueOf<bool>("sampled-instrumentation") ||
              valueOf<bool>("enable-sampled-instrumentation"),
          valueOf<unsigned>("pgo-function-size-threshold"),
          valueOf<bool>("pgo-instrument-cold-function-only"),
          valueOf<bool>("pgo-treat-unknown-as-cold", true),
          valueOf<uint64_t>("pgo-cold-instrument-entry-threshold"),
          valueOf<std::string>("instrument-cold-function-only-path"),
          valueOf<std::string>("pgo-test-profile-file"),
          valueOf<std::string>("sample-profile-file"),
          valueOf<std::string>("sample-profile-remapping-file")};
}

static constexpr std::pair<StringLiteral, bool StockSwitches::*> Lasting[] = {
    {"xpgo.count-entry", &StockSwitches::CountEntry},
    {"xpgo.count-loop-entries", &StockSwitches::CountLoopEntries},
    {"xpgo.entry-only", &StockSwitches::EntryOnly},
    {"xpgo.no-values", &StockSwitches::NoValues}};

StockSwitches StockSwitches::of(const Module &M) {
  StockSwitches Switches = given();
  for (auto [Flag, Field] : Lasting)
    Switches.*Field |= M.getModuleFlag(Flag) != nullptr;
  return Switches;
}

void StockSwitches::record(Module &M) const {
  for (auto [Flag, Field] : Lasting)
    if (this->*Field)
      M.setModuleFlag(Module::Max, Flag, 1);
}

namespace {

struct Refusal {
  StringLiteral Switch;
  StringLiteral Mode;
  StringLiteral Instead;
};

constexpr StringLiteral SecondRound =
    "use -fprofile-generate and then -fcs-profile-generate";
constexpr StringLiteral ExactCoverage =
    "use -fprofile-instr-generate -fcoverage-mapping without it";

constexpr Refusal Refusals[] = {
    {"pgo-temporal-instrumentation", "temporal profiles (-ftemporal-profile)",
     "use plain -fprofile-generate, by which lld orders hot functions"},
    {"profile-correlate", "profile correlation",
     "leave it out, and merge the raw profiles without the binary"},
    {"profile-context-root", "contextual instrumentation", SecondRound},
    {"use-ctx-profile", "contextual instrumentation", SecondRound},
    {"pgo-block-coverage", "single-byte coverage", ExactCoverage},
    {"enable-single-byte-coverage", "single-byte coverage", ExactCoverage},
};

/// The starts of the names of switches that only stock's passes read.
constexpr StringLiteral Tunings[] = {
    "do-comdat-renaming",
    "enable-vtable-",
    "icp-allow-",
    "icp-call-only",
    "icp-csskip",
    "icp-cutoff",
    "icp-dumpafter",
    "icp-ignored-base-types",
    "icp-invoke-only",
    "icp-max-",
    "icp-minimum-count-threshold",
    "icp-remaining-percent-threshold",
    "icp-total-percent-threshold",
    "icp-vtable-",
    "memop-",
    "no-pgo-warn-",
    "pgo-critical-edge-threshold",
    "pgo-emit-branch-prob",
    "pgo-fix-entry-count",
    "pgo-instr-",
    "pgo-memop-",
    "pgo-test-profile-remapping-file",
    "pgo-trace-func-hash",
    "pgo-verify-",
    "pgo-view-",
    "pgo-warn-missing-function",
    "atomic-counter-update-promoted",
    "atomic-first-counter",
    "conditional-counter-update",
    "do-counter-promotion",
    "hash-based-counter-split",
    "iterative-counter-promotion",
    "max-counter-promotions",
    "sampled-instr-",
    "skip-ret-exit-block",
    "speculative-counter-promotion-",
    "vp-",
};

} // namespace

void reportUnhonouredSwitches(const Module &M) {
  for (const Refusal &Row : Refusals)
    if (find(Row.Switch) && valueOf<bool>(Row.Switch, true))
      reportError(M, "-" + Row.Switch + " asks for " + Row.Mode +
                         ", which xpgo does not support; " + Row.Instead);

  SmallVector<StringRef> Ignored;
  for (const auto &[Name, Switch] : cl::getRegisteredOptions())
    if (Switch->getNumOccurrences() &&
        any_of(Tunings, [Name = Name](StringRef Start) {
          return Name.starts_with(Start);
        }))
      Ignored.push_back(Name);
  sort(Ignored);
  for (StringRef Name : Ignored)
    reportWarning(M, "xpgo: -mllvm -" + Name +
                         " has no effect on xpgo's passes; leave it out");
}

void turnOnSwitch(const char *Name) {
  cl::Option *Switch = cl::getRegisteredOptions().lookup(Name);
  if (Switch && !Switch->getNumOccurrences())
    Switch->addOccurrence(0, Switch->ArgStr, "true");
}

} // namespace xpgo
