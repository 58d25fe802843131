//===- Optimize.cpp - xpgo optimize ---------------------------------------===//

#include "Commands.h"
#include "Cycle.h"
#include "Merge.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace xpgo {

/// Before the builds, which may take hours.
static Error checkOutput(StringRef Output) {
  if (Error Problem = checkWritable(Output, "the profile", "--output"))
    return Problem;
  return checkReplaceable(Output);
}

static void printComparison(const Timing &Plain, const Timing &Optimized) {
  auto Median = [](const Timing &Runs) { return Runs[Runs.size() / 2]; };
  auto Print = [&](const char *Label, const Timing &Runs) {
    outs() << format("  %-10s %8.3f s  (%.3f to %.3f)\n", Label, Median(Runs),
                     Runs.front(), Runs.back());
  };
  outs() << "\nElapsed time of the training, median of " << Plain.size()
         << " runs:\n";
  Print("plain", Plain);
  Print("optimised", Optimized);
  outs() << format("  The optimised build takes %.2f times as long",
                   Median(Optimized) / Median(Plain));
  bool Overlap =
      Optimized.front() <= Plain.back() && Plain.front() <= Optimized.back();
  outs() << (Overlap ? ", which is within the noise.\n" : ".\n");
}

Error runOptimize(CommandLine &Line) {
  cl::cat Own(Line.Category);
  TargetOptions Wanted(Line);
  cl::opt<std::string> Build(
      "build", cl::Required, cl::value_desc("command"), Own,
      cl::desc("The shell command that builds, with $CC and $CXX"));
  cl::opt<std::string> Train(
      "train", cl::Required, cl::value_desc("command"), Own,
      cl::desc("The shell command that trains; put $RUN before the program"));
  RunnerOption Runner(Line);
  cl::opt<std::string> Output(
      "output", cl::init("default.profdata"), cl::value_desc("file"), Own,
      cl::desc("Where to leave the profile (default: default.profdata)"));
  cl::alias Short("o", cl::aliasopt(Output), cl::desc("Short for --output"));
  cl::opt<unsigned> Rounds(
      "rounds", cl::init(1), cl::value_desc("1|2"), Own,
      cl::desc("2 adds a context-sensitive round of training"));
  cl::opt<bool> Compare(
      "compare", Own,
      cl::desc("Time the training on a plain build and on the result"));
  cl::opt<bool> FileByFile(
      "no-whole-program", Own,
      cl::desc("Keep the build's own flags: do not optimise across files"));
  Line.parse("Build with counters, train, and build again with the profile.\n\n"
             "  xpgo optimize --build 'make clean && make' --train '$RUN ./app "
             "input'");
  if (Rounds != 1 && Rounds != 2)
    return createStringError("--rounds must be 1 or 2");
  if (Error Problem = checkOutput(Output))
    return Problem;

  Expected<Target> For = Wanted.target();
  if (!For)
    return For.takeError();
  Expected<std::string> Run = runnerFor(*For, Runner.given());
  if (!Run)
    return Run.takeError();
  Expected<Workspace> Work = Workspace::open(Line.Install, *For, *Run);
  if (!Work)
    return Work.takeError();
  CycleOptions Options{Build, Train, Output, Rounds, Compare, !FileByFile};
  if (!Run->empty() && !StringRef(Train).contains("RUN"))
    Options.TrainingNote =
        "the training command does not mention $RUN, which runs " +
        For->Triple.str() + " programs here";
  Expected<CycleResult> Result = runCycle(*Work, Options);
  if (!Result)
    return Result.takeError();

  Result->Account.Profile = Output;
  outs() << '\n';
  printText(Result->Account, /*MaxRows=*/10, outs());
  if (Compare)
    printComparison(Result->Plain, Result->Optimized);
  outs() << "\nThe build is optimised. To repeat it without training, keep '"
         << Output << "'\nand build with xpgo-clang and -fprofile-use"
         << (Result->IsWholeProgram ? " " + WholeProgramOption.str() : "")
         << ".\n";
  return Error::success();
}

} // namespace xpgo
