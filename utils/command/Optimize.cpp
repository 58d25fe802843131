//===- Optimize.cpp - xpgo optimize ---------------------------------------===//

#include "Commands.h"
#include "Cycle.h"
#include "Merge.h"
#include "Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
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
    outs() << llvm::format("  %-10s %8.3f s  (%.3f to %.3f)\n", Label,
                           Median(Runs), Runs.front(), Runs.back());
  };
  outs() << "\nElapsed time of the training, median of " << Plain.size()
         << " runs:\n";
  Print("plain", Plain);
  Print("optimised", Optimized);
  outs() << llvm::format("  The optimised build takes %.2f times as long",
                         Median(Optimized) / Median(Plain));
  bool Overlap =
      Optimized.front() <= Plain.back() && Plain.front() <= Optimized.back();
  outs() << (Overlap ? ", which is within the noise.\n" : ".\n");
}

namespace {

struct OptimizeOptions {
  explicit OptimizeOptions(CommandLine &Line)
      : Own(Line.Category), Wanted(Line), Runner(Line), Without(Line) {}

  /// The options that a resumed run may give anew.
  Progress::Values surroundings() const {
    Progress::Values All;
    for (const auto *Text : {&Wanted.Triple, &Wanted.Sysroot, &Wanted.Clang,
                             &Runner.Command, &Ready})
      add(All, *Text, {*Text});
    add(All, ReadySeconds, {utostr(ReadySeconds)});
    return All;
  }

  /// The options that the steps depend on.
  Progress::Values settings() const {
    Progress::Values All;
    for (const auto *Text : {&Build, &Train, &Serve, &Output, &Sampled})
      add(All, *Text, {*Text});
    for (const auto *Switch : {&Compare, &FileByFile, &CountClients})
      add(All, *Switch, {*Switch ? "true" : "false"});
    for (const auto &List :
         {std::cref(Without.Binaries), std::cref(Without.Files),
          std::cref(Without.Functions)})
      add(All, List.get(), {List.get().begin(), List.get().end()});
    add(All, Rounds, {utostr(Rounds)});
    return All;
  }

  /// A folder is a new training, which replaces the last. A file is saved
  /// already, so it does that only if --output asks.
  bool sparesOutput() const {
    return !Output.getNumOccurrences() && sys::fs::exists(Output) &&
           !Profile.empty() && !sys::fs::is_directory(Profile);
  }

  static void add(Progress::Values &All, const cl::Option &One,
                  const Command &Values) {
    All[One.ArgStr.str()] = One.getNumOccurrences() ? Values : Command();
  }

  cl::cat Own;
  TargetOptions Wanted;
  RunnerOption Runner;
  ExclusionOptions Without;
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
  cl::opt<bool> CountClients{
      "count-clients", Own,
      cl::desc("With --serve, also keep the counts of what --train runs")};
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
  cl::opt<std::string> Sampled{
      "sampled", cl::value_desc("folder"), Own,
      cl::desc("Leave a build that samples its next profile into this folder")};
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

/// Gives each of \p Options that has no value the one in \p Saved.
static void complete(const Progress::Values &Options, Progress::Values Saved) {
  for (const auto &[Name, Given] : Options)
    if (Given.empty())
      for (StringRef Value : Saved[Name])
        cl::getRegisteredOptions().lookup(Name)->addOccurrence(0, Name, Value);
}

/// These are needed to open the workspace, which has the other options.
static void restoreSurroundings(OptimizeOptions &Options) {
  // A whole command with no --target is for the host.
  if (Options.Build.empty() || !Options.Wanted.Triple.empty())
    if (auto Latest = Progress::latest(Options.Wanted.Triple))
      complete(Options.surroundings(), Latest->Settings);
}

/// Gives \p Options those of the run to resume. Any that were given must agree.
static Error restore(OptimizeOptions &Options, Progress::Values Saved) {
  complete(Options.settings(), Saved);
  for (const auto &[Name, Given] : Options.settings())
    if (const Command &Old = Saved[Name]; Given != Old)
      return createStringError(
          "--" + Name + " has changed since the run to resume, which had " +
          (Old.empty() ? "none" : "'" + join(Old, "', '") + "'") +
          "; give --resume alone, or start again without it, with --profile if "
          "a training was saved");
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
  if (!Options.Sampled.empty() &&
      (Options.InstrumentOnly || Options.Rounds != 1))
    return createStringError(
        "--sampled cannot go with --instrument-only or --rounds");
  if (Options.Serve.empty() && Options.CountClients)
    return createStringError("--count-clients needs --serve");
  if (Options.Rounds != 1 && Options.Rounds != 2)
    return createStringError("--rounds must be 1 or 2");
  return Options.sparesOutput() ? Error::success()
                                : checkOutput(Options.Output);
}

static Error instrument(const Workspace &Work, const CycleOptions &Options) {
  if (Error Problem = buildForTraining(Work, Options))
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
  outs() << '\n';
  printText(Result.Account, TextStyle(/*MaxRows=*/10), outs());
  if (Options.Compare)
    printComparison(Result.Plain, Result.Optimized);
  outs() << "\nThe build is optimised. To repeat it without training, keep '"
         << Result.Account.Profile << "'\nand build with xpgo-clang-"
         << XPGO_LLVM_MAJOR << " and -fprofile-use"
         << (Result.IsWholeProgram ? " " + WholeProgramOption.str() : "")
         << (Options.LastFlags.empty() ? ""
                                       : "\n" + quoteWords(Options.LastFlags))
         << ".\n";
}

Error runOptimize(CommandLine &Line) {
  OptimizeOptions Given(Line);
  Line.parse("Build with counters, train, and build again with the profile.\n\n"
             "  xpgo optimize --build 'make clean && make' --train '$RUN ./app "
             "input'");
  if (Given.Resume)
    restoreSurroundings(Given);
  else if (Error Problem = check(Given))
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
  if (Given.Resume) {
    if (Error Problem = Progress::load(*Work).moveInto(Start))
      return Problem;
    if (Error Problem = restore(Given, Start.Settings))
      return Problem;
    if (Error Problem = check(Given))
      return Problem;
  }
  Start.Settings = Given.settings();
  Start.Settings.merge(Given.surroundings());

  CycleOptions Options{Given.Build,   Given.Train,
                       Given.Output,  Trains ? Given.Rounds.getValue() : 0,
                       Given.Compare, !Given.FileByFile};
  Options.Server = {Given.Serve, Given.Ready, Given.ReadySeconds,
                    Given.CountClients};
  Options.GivenProfile = Given.Profile;
  if (Given.sparesOutput())
    Options.Output.clear();
  if (!Given.Sampled.empty())
    Options.LastFlags = {"-fprofile-generate=" + Given.Sampled,
                         "-fplugin-arg-xpgo-counters=sampled"};
  if (Error Problem = Given.Without.get().moveInto(Options.Without))
    return Problem;
  if (Given.InstrumentOnly)
    return instrument(*Work, Options);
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
