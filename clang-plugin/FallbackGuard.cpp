//===- FallbackGuard.cpp - Notice when Clang's own passes have run --------===//

#include "FallbackGuard.h"
#include "LLVMVersion.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace xpgo {
namespace {

constexpr StringLiteral Advice =
    "Clang does not run xpgo.so on IR input or under -save-temps; use "
    "xpgo-clang, or add -fpass-plugin= with the path of xpgo-passes.so";

bool hasPasses() { return cl::getRegisteredOptions().contains("xpgo"); }

/// The back end is not told of front-end counters, but it sees the result.
struct StockCounterCheck : ImmutablePass {
  static inline char ID = 0;
  StockCounterCheck() : ImmutablePass(ID) {}

  bool doInitialization(Module &M) override {
    // Outside -Werror, since the input may have come with them.
    if (any_of(M.globals(), [](const GlobalVariable &Variable) {
          return Variable.getSection() == "__llvm_prf_cnts";
        }))
      WithColor::warning(errs(), "xpgo")
          << "'" << M.getModuleIdentifier()
          << "' has Clang's own counters, which threads can lose: " << Advice
          << "\n";
    return false;
  }
};

struct FallbackGuard {
  static FallbackGuard Instance;

  void check(const TargetMachine &Machine,
             legacy::PassManagerBase &BackEnd) const {
    if (!Armed || hasPasses())
      return;
    const auto &Asked = Machine.getPGOOption();
    if (Asked && (Asked->Action != PGOOptions::NoAction ||
                  Asked->CSAction != PGOOptions::NoCSAction))
      requirePasses();
    BackEnd.add(new StockCounterCheck);
  }

  bool Armed = true;
  bool WasCalled = false;
  CodeGeneratorHook Registration{
      [this](TargetMachine &Machine, auto &BackEnd, auto *) {
        WasCalled = true;
        check(Machine, BackEnd);
      }};
};

FallbackGuard FallbackGuard::Instance;

} // namespace

void disarmFallbackGuard() { FallbackGuard::Instance.Armed = false; }

bool wasCodeGeneratorHookPassedOver() {
  return HasCodeGeneratorHook && !FallbackGuard::Instance.WasCalled;
}

void requirePasses() {
  if (!hasPasses())
    report_fatal_error("xpgo: " + Advice, /*gen_crash_diag=*/false);
}

} // namespace xpgo
