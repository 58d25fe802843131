//===- Optimize.cpp - xpgo optimize ---------------------------------------===//

#include "Commands.h"
#include "Cycle.h"
#include "Merge.h"
#include "llvm/ADT/StringExtras.h"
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

namespace {

struct OptimizeOptions {
  explicit OptimizeOptions(CommandLine &Line)
      : Own(Line.Category), Wanted(Line), Runner(Line) {}

  /// Each option that the steps depend on, and its value if it was given.
  std::map<std::string, std::string> settings() const {
    std::map<std::string, std::string> All;
    auto Add = [&](const cl::Option &One, const std::string &Value) {
      All[One.ArgStr.str()] = One.getNumOccurrences() ? Value : "";
    };
    for (const auto *Text : {&Build, &Train, &Serve, &Ready, &Output})
      Add(*Text, *Text);
    for (const auto *Switch : {&Compare, &FileByFile})
      Add(*Switch, *Switch ? "true" : "false");
    Add(Rounds, utostr(Rounds));
    return All;
  }

  cl::cat Own;
  TargetOptions Wanted;
  RunnerOption Runner;
  cl::opt<std::string> Build{
      "build", cl::value_desc("command"), Own,
      cl::desc("The shell command that builds, with $CC and $CXX")};
  cl::opt<std::string> Train{
      "train", cl::value_desc("command"), Own,
      cl::desc("The shell command that trains; put $RUN before the program")};
  cl::opt<std::string> Serve{
      "serve", cl::value_desc("command"), Own,
      cl::desc("The shell command of a server that runs during the training")};
  cl::opt<std::string> Ready{
      "ready", cl::value_desc("command"), Own,
      cl::desc("A shell command that succeeds once the server is ready")};
  cl::opt<unsigned> ReadySeconds{
      "ready-timeout", cl::init(ServerOptions().ReadySeconds),
      cl::value_desc("seconds"), Own,
      cl::desc("How long to wait for that (default: 60)")};
  cl::opt<std::string> Output{
      "output", cl::init("default.profdata"), cl::value_desc("file"), Own,
      cl::desc("Where to leave the profile (default: default.profdata)")};
  cl::alias Short{"o", cl::aliasopt(Output), cl::desc("Short for --output")};
  cl::opt<unsigned> Rounds{
      "rounds", cl::init(1), cl::value_desc("1|2"), Own,
      cl::desc("2 adds a context-sensitive round of training")};
  cl::opt<bool> Compare{
      "compare", Own,
      cl::desc("Time the training on a plain build and on the result")};
  cl::opt<bool> FileByFile{
      "no-whole-program", Own,
      cl::desc("Keep the build's own flags: do not optimise across files")};
  cl::opt<bool> Resume{"resume", Own,
                       cl::desc("Go on after the last step that succeeded")};
  cl::opt<bool> InstrumentOnly{
      "instrument-only", Own,
      cl::desc("Only build with counters, to train by hand")};
  cl::opt<std::string> Profile{
      "profile", cl::value_desc("path"), Own,
      cl::desc("Only build with this profile, or folder of them")};
};

} // namespace

/// Gives \p Options those of the run to resume. Any that were given must agree.
static Error restore(OptimizeOptions &Options, const Progress &Saved) {
  for (const auto &[Name, Given] : Options.settings()) {
    auto Old = Saved.Settings.find(Name);
    StringRef Value = Old == Saved.Settings.end() ? StringRef() : Old->second;
    if (Given.empty() && !Value.empty())
      cl::getRegisteredOptions().lookup(Name)->addOccurrence(0, Name, Value);
    else if (Given != Value)
      return createStringError(
          "--" + Name + " has changed since the run to resume, which had " +
          (Value.empty() ? "none" : "'" + Value.str() + "'") +
          "; give --resume alone, or start again without it");
  }
  return Error::success();
}

static Error check(const OptimizeOptions &Options) {
  if (Options.Build.empty())
    return createStringError("give --build the command that builds");
  if (!Options.Train.empty() + Options.InstrumentOnly +
          !Options.Profile.empty() !=
      1)
    return createStringError(
        "give one of --train, --instrument-only and --profile");
  if (Options.Train.empty() &&
      (Options.Compare || Options.Rounds != 1 || !Options.Serve.empty()))
    return createStringError("--compare, --rounds and --serve need --train");
  if (Options.Serve.empty() && !Options.Ready.empty())
    return createStringError(
        "--ready waits for a server; start one with --serve");
  if (Options.Rounds != 1 && Options.Rounds != 2)
    return createStringError("--rounds must be 1 or 2");
  return checkOutput(Options.Output);
}

static Error instrument(const Workspace &Work, StringRef Build) {
  if (Error Problem = buildForTraining(Work, Build))
    return Problem;
  outs() << "\nThe build has counters. Its programs write to "
            "LLVM_PROFILE_FILE, or else in\n"
            "this folder. After the training, repeat the command with "
            "--profile and the\n"
            "folder in place of --instrument-only.\n\n  "
         << Work.rawProfiles() << '\n';
  return Error::success();
}

static void printResult(CycleResult &Result, const CycleOptions &Options) {
  Result.Account.Profile = Options.Output;
  outs() << '\n';
  printText(Result.Account, /*MaxRows=*/10, outs());
  if (Options.Compare)
    printComparison(Result.Plain, Result.Optimized);
  outs() << "\nThe build is optimised. To repeat it without training, keep '"
         << Options.Output << "'\nand build with xpgo-clang and -fprofile-use"
         << (Result.IsWholeProgram ? " " + WholeProgramOption.str() : "")
         << ".\n";
}

Error runOptimize(CommandLine &Line) {
  OptimizeOptions Given(Line);
  Line.parse("Build with counters, train, and build again with the profile.\n\n"
             "  xpgo optimize --build 'make clean && make' --train '$RUN ./app "
             "input'");
  if (!Given.Resume)
    if (Error Problem = check(Given))
      return Problem;
  Expected<Target> For = Given.Wanted.target();
  if (!For)
    return For.takeError();
  // Without a training nothing has to run, so qemu need not be there.
  bool Trains = Given.Resume || !Given.Train.empty();
  std::optional<std::string> Runner = Given.Runner.given();
  if (!Trains && !Runner && errorToBool(For->emulator().takeError()))
    Runner = "";
  Expected<std::string> Run = runnerFor(*For, Runner);
  if (!Run)
    return Run.takeError();
  Expected<Workspace> Work = Workspace::open(Line.Install, *For, *Run);
  if (!Work)
    return Work.takeError();

  Progress Start;
  Start.Settings = Given.settings();
  if (Given.Resume) {
    if (Error Problem = Progress::load(*Work).moveInto(Start))
      return Problem;
    if (Error Problem = restore(Given, Start))
      return Problem;
    if (Error Problem = check(Given))
      return Problem;
  }
  if (Given.InstrumentOnly)
    return instrument(*Work, Given.Build);

  CycleOptions Options{Given.Build,   Given.Train,
                       Given.Output,  Trains ? Given.Rounds.getValue() : 0,
                       Given.Compare, !Given.FileByFile};
  Options.Server = {Given.Serve, Given.Ready, Given.ReadySeconds};
  Options.GivenProfile = Given.Profile;
  if (!Run->empty() && !StringRef(Given.Train + Given.Serve).contains("RUN"))
    Options.TrainingNote =
        "the training command does not mention $RUN, which runs " +
        For->Triple.str() + " programs here";
  Expected<CycleResult> Result = runCycle(*Work, Options, std::move(Start));
  if (!Result)
    return Result.takeError();
  printResult(*Result, Options);
  return Error::success();
}

} // namespace xpgo
