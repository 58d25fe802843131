//===- StockPipeline.cpp - Take the place of a pass in LLVM's pipeline ----===//

#include "StockPipeline.h"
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

namespace {

struct Interceptor {
  Replacements Table;
  ModuleAnalysisManager *MAM = nullptr;
  FunctionAnalysisManager *FAM = nullptr;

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
    return !runFrom(Table.OnFunction, Pass, IR);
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
  // Both of xpgo's modules may be loaded, and they share no variable.
  constexpr StringLiteral Claim = "xpgo::Interceptor";
  PassInstrumentationCallbacks *Callbacks =
      Builder.getPassInstrumentationCallbacks();
  if (!Callbacks || !Callbacks->getPassNameForClassName(Claim).empty())
    return false;
  Callbacks->addClassToPassName(Claim, "xpgo");

  auto State = std::make_shared<Interceptor>(Interceptor{std::move(Table)});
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
        State->runFrom(State->Table.Before, Pass, IR);
      });
  Callbacks->registerAfterPassCallback(
      [State](StringRef Pass, const Any &IR, const PreservedAnalyses &) {
        State->runFrom(State->Table.After, Pass, IR);
      });
  return true;
}

} // namespace xpgo
