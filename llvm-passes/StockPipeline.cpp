//===- StockPipeline.cpp - Take the place of a pass in LLVM's pipeline ----===//

#include "StockPipeline.h"
#include "Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

// A pass plugin is told nothing of the profile flags, and PassBuilder has no
// accessor. An explicit instantiation may name a private member.
using OptionsMember = std::optional<PGOOptions> PassBuilder::*;
OptionsMember optionsMember();
template <OptionsMember Member> struct Expose {
  friend OptionsMember optionsMember() { return Member; }
};
template struct Expose<&PassBuilder::PGOOpt>;

const std::optional<PGOOptions> &profileOptionsOf(const PassBuilder &Builder) {
  return Builder.*optionsMember();
}

void reportMisfit(const Module &M, const Twine &Fact) {
  reportError(M, "this LLVM " + Fact +
                     "; build xpgo with this compiler's llvm-config, or use a "
                     "released Clang");
}

namespace {

struct Interceptor {
  Replacements Table;
  ModuleAnalysisManager *MAM = nullptr;
  FunctionAnalysisManager *FAM = nullptr;

  /// Those in the table that this LLVM does not have, until they are reported.
  SmallVector<StringRef> Unknown = {};

  /// The callback is given constant IR, but nothing is running on it yet.
  template <typename Unit> static Unit &unlock(const Any &IR) {
    return *const_cast<Unit *>(any_cast<const Unit *>(IR));
  }

  bool shouldRun(StringRef Pass, const Any &IR) const {
    if (auto Row = Table.OnModule.find(Pass); Row != Table.OnModule.end()) {
      ModulePassManager Passes;
      Row->second(unlock<Module>(IR), Passes);
      Passes.run(unlock<Module>(IR), *MAM);
      return false;
    }
    if (auto Row = Table.AtTimes.find(Pass); Row != Table.AtTimes.end()) {
      ModulePassManager Passes;
      if (!Row->second(unlock<Module>(IR), Passes))
        return true;
      Passes.run(unlock<Module>(IR), *MAM);
      return false;
    }
    return !runFrom(Table.OnFunction, Pass, IR);
  }

  void findUnknown(PassInstrumentationCallbacks &Registry) {
    auto Check = [&](const auto &Rows) {
      for (StringRef Pass : Rows.keys())
        if (Registry.getPassNameForClassName(Pass).empty() &&
            !is_contained(Table.Unregistered, Pass))
          Unknown.push_back(Pass);
    };
    Check(Table.OnModule);
    Check(Table.OnFunction);
    Check(Table.AtTimes);
    Check(Table.Before);
  }

  /// Either kind of change in LLVM would give stock's behaviour in silence.
  void checkBefore(StringRef Pass, const Any &IR) {
    const auto *AsModule = any_cast<const Module *>(&IR);
    const auto *AsFunction = any_cast<const Function *>(&IR);
    if (!AsModule && !AsFunction)
      return;
    const Module &M = AsModule ? **AsModule : *(*AsFunction)->getParent();
    for (StringRef Missing : std::exchange(Unknown, {}))
      reportMisfit(M, "has no pass named " + Missing);
    if (Table.OnModule.contains(Pass) || Table.OnFunction.contains(Pass))
      reportMisfit(M, "does not let xpgo replace " + Pass);
  }

  /// Returns whether \p Rows has one for \p Pass.
  bool runFrom(const decltype(Table.OnFunction) &Rows, StringRef Pass,
               const Any &IR) const {
    auto Row = Rows.find(Pass);
    if (Row == Rows.end())
      return false;
    FunctionPassManager Passes;
    Row->second(Passes);
    Passes.run(unlock<Function>(IR), *FAM);
    return true;
  }
};

} // namespace

bool replacePasses(PassBuilder &Builder, Replacements Table) {
  PassInstrumentationCallbacks *Callbacks =
      Builder.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return false;
  // Both of xpgo's modules may be loaded, and they share no variable. The
  // registry keeps the first name that it is given.
  constexpr StringLiteral Claim = "xpgo::Interceptor";
  auto State = std::make_shared<Interceptor>(Interceptor{std::move(Table)});
  std::string Claimant = utohexstr(reinterpret_cast<uintptr_t>(State.get()));
  Callbacks->addClassToPassName(Claim, Claimant);
  if (Callbacks->getPassNameForClassName(Claim) != Claimant)
    return false;

  State->findUnknown(*Callbacks);
  Builder.registerAnalysisRegistrationCallback(
      [State](ModuleAnalysisManager &MAM) { State->MAM = &MAM; });
  Builder.registerAnalysisRegistrationCallback(
      [State](FunctionAnalysisManager &FAM) { State->FAM = &FAM; });
  Callbacks->registerShouldRunOptionalPassCallback(
      [State](StringRef Pass, const Any &IR) {
        return State->shouldRun(Pass, IR);
      });
  Callbacks->registerBeforeNonSkippedPassCallback(
      [State](StringRef Pass, const Any &IR) {
        State->checkBefore(Pass, IR);
        State->runFrom(State->Table.Before, Pass, IR);
      });
  Callbacks->registerAfterPassCallback(
      [State](StringRef Pass, const Any &IR, const PreservedAnalyses &) {
        State->runFrom(State->Table.After, Pass, IR);
        if (auto Step = State->Table.AfterOnModule.lookup(Pass))
          Step(Interceptor::unlock<Module>(IR));
      });
  return true;
}

} // namespace xpgo
