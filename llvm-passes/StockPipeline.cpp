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
    if (auto Row = Table.OnFunction.find(Pass); Row != Table.OnFunction.end()) {
      FunctionPassManager Passes;
      Row->second(Passes);
      Passes.run(unlock<Function>(IR), *FAM);
      return false;
    }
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
  return true;
}

} // namespace xpgo
