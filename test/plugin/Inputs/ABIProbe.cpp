// A pass that rewrites `call_widen(i64 X)` as a call of the C function
// `uint64_t widen(unsigned)` with X's low half, made as xpgo calls its runtime.

#include "Instrument/RuntimeInterface.h"
#include "LLVMVersion.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace xpgo;

namespace {

struct ProbePass : PassInfoMixin<ProbePass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    static constexpr Prototype Widen{"widen", CType::UInt64, {CType::UInt32}};
    for (User *Caller : make_early_inc_range(M.getFunction("call_widen")->users())) {
      auto *Call = cast<CallInst>(Caller);
      IRBuilder<> Builder(Call);
      Value *Low = Builder.CreateTrunc(Call->getArgOperand(0), Builder.getInt32Ty());
      Call->replaceAllUsesWith(RuntimeInterface(M).call(Builder, Widen, Low));
      Call->eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "abi-probe", "", [](PassBuilder &Builder) {
            Builder.registerPipelineParsingCallback(
                [](StringRef Name, ModulePassManager &Passes, auto) {
                  if (Name == "abi-probe")
                    Passes.addPass(ProbePass());
                  return Name == "abi-probe";
                });
          }};
}
