//===- Doctor.cpp - xpgo doctor -------------------------------------------===//

#include "Cache.h"
#include "Commands.h"
#include "Cycle.h"
#include "LLVMVersion.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral TinyProgram = R"(
volatile int Total;
__attribute__((noinline)) void step(int Round) { Total += Round; }
int main(void) {
  for (int Round = 0; Round < 1000; ++Round)
    step(Round);
  return Total != 499500;
}
)";

static Error checkParts(const Installation &Install) {
  for (const std::string &Part :
       {Install.driver(), Install.plugin(), Install.passes(),
        Install.linkerPlugin(), Install.runtimeSources()})
    if (!sys::fs::exists(Part))
      return createStringError("'" + Part +
                               "' is missing; build or install xpgo again");
  return Error::success();
}

static Error runTinyCycle(const Installation &Install, const Target &For) {
  std::string Folder;
  std::string Runner;
  if (Error Problem =
          cacheFolder("doctor/" + For.Triple.str()).moveInto(Folder))
    return Problem;
  if (Error Problem = runnerFor(For, std::nullopt).moveInto(Runner))
    return Problem;
  if (std::error_code Problem = sys::fs::set_current_path(Folder))
    return createFileError(Folder, Problem);
  Expected<Workspace> Work = Workspace::open(Install, For, Runner);
  if (!Work)
    return Work.takeError();
  if (Error Problem = writeAtomically("tiny.c", TinyProgram))
    return Problem;

  CycleOptions Options{"$CC -O2 tiny.c -o tiny", "$RUN ./tiny",
                       "tiny.profdata"};
  Options.ShowsProgress = false;
  Expected<CycleResult> Result = runCycle(*Work, Options);
  if (!Result)
    return Result.takeError();
  if (none_of(Result->Account.Functions, [](const FunctionRow &Row) {
        return Row.ProfileName == "step" && Row.Weight == 1000 &&
               Row.Outcome == Fit::Exact;
      }))
    return createStringError("the tiny program's counts are wrong; build or "
                             "install xpgo again");
  return Work->runShell("the optimised program", Options.Train);
}

Error runDoctor(CommandLine &Line) {
  TargetOptions Wanted(Line);
  Line.parse("Check Clang, the sysroot, the linker and qemu, then take a tiny "
             "program round the cycle.");
  Expected<Target> For = Wanted.target();
  if (!For)
    return For.takeError();
  if (Error Problem = For->checkTrainable())
    return Problem;

  outs() << "Checking " << For->Triple.str() << " with Clang "
         << For->Clang.About.Major << ", " << For->Clang.Path << '\n';
  Error Problems = Error::success();
  bool AllPassed = !Problems;
  auto Check = [&](StringRef Subject, Error Problem) {
    bool Passed = !Problem;
    outs() << "  " << left_justify(Subject, 12)
           << (Passed ? "ok\n" : "FAILED\n");
    Problems = joinErrors(std::move(Problems), std::move(Problem));
    AllPassed &= Passed;
    return Passed;
  };
  Check("xpgo", checkParts(Line.Install));
  Check("sysroot", For->checkSysroot());
  Check("linker", For->checkLinker());
  if (!For->isHost())
    Check("qemu", For->emulator().takeError());
  if (AllPassed)
    Check("tiny cycle", runTinyCycle(Line.Install, *For));
  if (!HasCodeGeneratorHook)
    outs() << "This Clang has no hook for tuning machine code, so the steps on "
              "hot jumps, hot tails\nand saved registers are left out; they "
              "need Clang 21 or later.\n";
  return Problems;
}

} // namespace xpgo
