//===- GcovCallsPass.h - Give gcov's calls the target's ABI ---------------===//

#ifndef XPGO_COVERAGE_GCOVCALLSPASS_H
#define XPGO_COVERAGE_GCOVCALLSPASS_H

#include "Instrument/RuntimeInterface.h"
#include "llvm/IR/PassManager.h"

namespace xpgo {

/// The functions of gcov's runtime that take or give a narrow integer.
constexpr Prototype GcovFunctions[] = {
    {"llvm_gcda_start_file",
     CType::Void,
     {CType::Pointer, CType::UInt32, CType::UInt32}},
    {"llvm_gcda_emit_function",
     CType::Void,
     {CType::UInt32, CType::UInt32, CType::UInt32}},
    {"llvm_gcda_emit_arcs", CType::Void, {CType::UInt32, CType::Pointer}},
    {"__gcov_fork", CType::Int32, {}},
};

/// Makes their declarations and calls anew. LLVM's gcov pass leaves extension
/// attributes off one argument, and off all on targets that only Clang knows.
struct GcovCallsPass : llvm::PassInfoMixin<GcovCallsPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
