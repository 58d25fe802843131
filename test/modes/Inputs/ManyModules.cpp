// Applies one sample profile to each module on a thread of its own, as ThinLTO's back ends do, and
// prints the entry count that each module's static function got.

#include "Samples/SampleUsePass.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/SourceMgr.h"
#include <thread>

using namespace llvm;

static uint64_t countIn(const char *Path, const xpgo::Options &Config) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Path, Problem, Context);
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);
  xpgo::SampleUsePass(Config, ThinOrFullLTOPhase::ThinLTOPreLink, true).run(*M, Modules);
  for (const Function &F : *M)
    if (F.hasLocalLinkage() && F.getEntryCount())
      return F.getEntryCount()->getCount();
  return 0;
}

int main(int Argc, char **Argv) {
  xpgo::Options Config;
  Config.Profile = Argv[1];
  Config.Remapping = Argv[2];
  std::vector<uint64_t> Counts(Argc - 3);
  std::vector<std::thread> Threads;
  Threads.reserve(Counts.size());
  for (size_t Index = 0; Index < Counts.size(); ++Index)
    Threads.emplace_back([&, Index] { Counts[Index] = countIn(Argv[Index + 3], Config); });
  for (auto [Thread, Count] : zip(Threads, Counts)) {
    Thread.join();
    outs() << Count << "\n";
  }
}
