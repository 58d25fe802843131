//===- Cycle.cpp - Build, train, and build again with the profile ---------===//

#include "Cycle.h"
#include "Builder.h"
#include "Cache.h"
#include "Merge.h"
#include "Messages.h"
#include "Profile/FunctionProfile.h"
#include "Profile/ProfileFiles.h"
#include "Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <chrono>

using namespace llvm;

namespace xpgo {
namespace {

constexpr size_t NumTimedRuns = 3;
constexpr StringLiteral TimingStep = "timing 3 runs of the training";

class Cycle {
public:
  Cycle(const Workspace &Work, const CycleOptions &Options, Progress Start)
      : Work(Work), Options(Options),
        Build(Work, Options.Build, Start.Products), State(std::move(Start)) {
    State.WholeProgram &= Options.WholeProgram;
    TrainedSources.insert(State.TrainedSources.begin(),
                          State.TrainedSources.end());
  }

  Expected<CycleResult> run() {
    Error Problem =
        Options.GivenProfile.empty() ? trainAllRounds() : takeGivenProfile();
    Expected<CycleResult> Result =
        Problem ? Expected<CycleResult>(std::move(Problem)) : finish();
    if (Result || !State.StepsDone || !Options.ShowsProgress)
      return Result;
    if (!Profile.empty())
      printNote("the training is saved in '" + Profile +
                "'; --profile builds with it");
    printNote("'xpgo optimize --resume' goes on after step " +
              Twine(State.StepsDone));
    return Result;
  }

private:
  /// Runs \p Action, unless an earlier run has, and records that it is done.
  Error step(const Twine &Name, function_ref<Error()> Action) {
    if (Step < State.StepsDone) {
      ++Step;
      return Error::success();
    }
    announce(Name);
    if (Error Problem = Action())
      return Problem;
    State.StepsDone = Step;
    State.Products = Build.products();
    State.TrainedSources.assign(TrainedSources.keys().begin(),
                                TrainedSources.keys().end());
    return State.save(Work);
  }

  Error trainAllRounds() {
    if (!State.StepsDone)
      if (Error Problem = Progress::discard(Work))
        return Problem;
    if (Options.Compare) {
      if (Error Problem =
              step("building with no profile", [&] { return Build.build({}); }))
        return Problem;
      if (Error Problem =
              step(TimingStep, [&] { return time(State.PlainSeconds); }))
        return Problem;
    }
    for (unsigned Round = 1; Round <= Options.Rounds; ++Round) {
      bool ContextSensitive = Round > 1;
      if (Error Problem =
              step(ContextSensitive ? "building with the profile, and with "
                                      "counters after inlining"
                                    : "building with counters",
                   [&] { return buildWithCounters(ContextSensitive); }))
        return Problem;
      std::string Sum = Work.path("round" + utostr(Round) + ".profdata");
      if (Error Problem =
              step("training", [&] { return train(ContextSensitive, Sum); }))
        return Problem;
      Profile = Sum;
    }
    return Error::success();
  }

  Error takeGivenProfile() {
    // A copy, since the build's dependency files name it.
    Profile = Work.path("given.profdata");
    return mergeProfilesInto({Options.GivenProfile}, Profile);
  }

  Expected<CycleResult> finish() {
    CycleResult Result;
    Result.Plain = State.PlainSeconds;
    announce("building with the profile");
    if (Error Problem = buildWithProfile({"-fprofile-use=" + Profile}))
      return Problem;
    if (Error Problem = Report::make(Profile, {Work.journal().folder()})
                            .moveInto(Result.Account))
      return Problem;
    if (Error Problem = checkFinalBuild(Result.Account))
      return Problem;
    if (Error Problem = leaveOutTrainingPrograms(Result.Account))
      return Problem;
    if (Error Problem = Work.saveRemarks(Profile))
      return Problem;
    if (Options.Compare) {
      announce(TimingStep);
      if (Error Problem = time(Result.Optimized))
        return Problem;
    }
    if (Error Problem = mergeProfilesInto({Profile}, Options.Output))
      return Problem;
    if (Error Problem = Work.keepProfile(Profile, State.WholeProgram))
      return Problem;
    Result.IsWholeProgram = State.WholeProgram;
    if (Error Problem = Progress::discard(Work))
      return Problem;
    return Result;
  }

  void announce(const Twine &Action) {
    unsigned NumSteps = 2 * Options.Rounds + 1 + (Options.Compare ? 3 : 0);
    ++Step;
    if (Options.ShowsProgress)
      WithColor(errs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
          << "xpgo: [" << Step << "/" << NumSteps << "] " << Action << '\n';
  }

  /// The first round needs no LTO: its counters are placed before it.
  Error buildWithProfile(const Command &Flags) {
    if (!State.WholeProgram)
      return Build.build(Flags);
    Command WithLTO = Flags;
    WithLTO.emplace_back(WholeProgramOption);
    // The driver falls back by itself, but a build has other tools too.
    return handleErrors(Build.build(WithLTO), [&](const StepFailure &) {
      printNote("the build failed with whole-program optimisation, so it runs "
                "again without; --no-whole-program skips the first attempt");
      State.WholeProgram = false;
      return Build.build(Flags);
    });
  }

  Command countingFlags(bool ContextSensitive) const {
    if (!ContextSensitive)
      return {"-fprofile-generate=" + Work.rawPattern()};
    return {"-fprofile-use=" + Profile,
            "-fcs-profile-generate=" + Work.rawPattern()};
  }

  Error buildWithCounters(bool ContextSensitive) {
    Command Flags = countingFlags(ContextSensitive);
    if (Error Problem =
            ContextSensitive ? buildWithProfile(Flags) : Build.build(Flags))
      return Problem;
    if (ContextSensitive && !optimizes())
      return createStringError("--rounds=2 needs an optimising build; add -O2 "
                               "to the build's flags");
    return Error::success();
  }

  /// Leaves the counts of all rounds so far in \p Sum.
  Error train(bool ContextSensitive, StringRef Sum) {
    // After --resume. The training may compile, as `make check` does.
    if (Build.compiled().empty()) {
      Command Flags = countingFlags(ContextSensitive);
      if (ContextSensitive && State.WholeProgram)
        Flags.emplace_back(WholeProgramOption);
      if (Error Problem = Work.setFlags(Flags))
        return Problem;
    }
    // Programs that the build ran, such as code generators, are no training.
    if (Error Problem = makeEmptyFolder(Work.rawProfiles()))
      return Problem;
    if (Error Problem = withServer(Work, Options.Server, [&] {
          return Work.runShell("the training", Options.Train);
        }))
      return withNote(std::move(Problem));
    Expected<std::vector<JournalEntry>> Entries = Work.journal().entries();
    if (!Entries)
      return Entries.takeError();
    for (const JournalEntry &Entry : *Entries)
      if (!Entry.IsLink)
        TrainedSources.insert(Entry.Source);
    if (ContextSensitive)
      if (Error Problem = checkSecondRound())
        return Problem;
    if (errorToBool(
            findProfileFiles(Work.rawProfiles(), printWarning).takeError()))
      return noTraining();

    std::vector Parts{Work.rawProfiles()};
    if (ContextSensitive)
      Parts.push_back(Profile);
    if (Error Problem = mergeProfilesInto(Parts, Sum))
      return Problem;
    Expected<Report> Counts = Report::make(Sum.str(), {});
    if (!Counts)
      return Counts.takeError();
    return Counts->Functions.empty() ? noTraining() : Error::success();
  }

  /// The first round's counts would hide an empty second round in the sum.
  Error checkSecondRound() const {
    if (Expected<IndexedProfile> Counts = openProfile(
            Work.rawProfiles(), IndexedProfile::Check, [](const Twine &) {})) {
      for (StringRef Name : Counts->names())
        for (const NamedInstrProfRecord &Record : Counts->records(Name))
          if (Counts->is(InstrProfKind::ContextSensitive) && weightOf(Record))
            return Error::success();
    } else {
      consumeError(Counts.takeError());
    }
    return createStringError(
        "the second round counted nothing; make the build link the program "
        "again, and with LTO give the link -flto -O2");
  }

  /// The training may compile programs of its own, as `make check` does.
  Error leaveOutTrainingPrograms(Report &Account) {
    for (const JournalEntry &Entry : Build.compiled())
      TrainedSources.erase(Entry.Source);
    for (const JournalEntry &Entry : Build.leftovers())
      TrainedSources.erase(Entry.Source);
    if (TrainedSources.empty())
      return Error::success();
    std::string Folder = Work.journal().folder();
    if (Error Problem = writeAtomically(Journal::partialMark(Folder), ""))
      return Problem;
    printNote("the account leaves out " + Twine(TrainedSources.size()) +
              " file(s) that only the training compiled, such as '" +
              *min_element(TrainedSources.keys()) + "'");
    return Report::make(Profile, {Folder}).moveInto(Account);
  }

  Error withNote(Error Failure) const {
    if (!Options.TrainingNote.empty())
      printNote(Options.TrainingNote);
    return Failure;
  }

  Error noTraining() const {
    return withNote(createStringError(
        "the training ran no instrumented code; make it run the program that "
        "the build made, not an installed copy; from another machine, copy the "
        ".profraw files into $XPGO_PROFILE_DIR"));
  }

  bool optimizes() const {
    return any_of(Build.compiled(), std::mem_fn(&JournalEntry::Optimized));
  }

  Error checkFinalBuild(const Report &Account) const {
    if (!optimizes())
      printWarning("the build does not optimise, so the profile changes "
                   "little; add -O2, or choose a release build");
    if (std::optional<std::string> Program = Build.staleLink())
      return createStringError("the last build did not link '" + *Program +
                               "' again, so it is not optimised; make the "
                               "build command clean first");
    std::vector<JournalEntry> Old = Build.leftovers();
    if (Old.empty())
      return Error::success();
    std::string Message =
        "the last build did not recompile " + utostr(Old.size()) +
        " instrumented file(s), such as '" + Old.front().Source +
        "'; make the build command clean first";
    // Otherwise they took no part in the training, like a build's own tools.
    if (Account.tally(Fit::Lost).Functions)
      return createStringError(Message);
    printWarning(Message + ", unless they are only tools for the build");
    return Error::success();
  }

  Error time(Timing &Seconds) {
    using Clock = std::chrono::steady_clock;
    Seconds.clear();
    auto TimeOnce = [&] {
      Clock::time_point Start = Clock::now();
      Error Outcome = Work.runShell("the timed run", Options.Train);
      Seconds.push_back(
          std::chrono::duration<double>(Clock::now() - Start).count());
      return Outcome;
    };
    while (Seconds.size() < NumTimedRuns)
      if (Error Problem = withServer(Work, Options.Server, TimeOnce))
        return withNote(std::move(Problem));
    sort(Seconds);
    return Error::success();
  }

  const Workspace &Work;
  const CycleOptions &Options;
  Builder Build;
  Progress State;
  std::string Profile;        ///< The sum of the rounds so far.
  StringSet<> TrainedSources; ///< Compiled with counters, by either command.
  int Step = 0;
};

} // namespace

Expected<CycleResult> runCycle(const Workspace &Work,
                               const CycleOptions &Options, Progress Start) {
  return Cycle(Work, Options, std::move(Start)).run();
}

Error buildForTraining(const Workspace &Work, StringRef Script) {
  Command Flags{"-fprofile-generate=" + Work.rawPattern()};
  if (Error Problem = Progress::discard(Work))
    return Problem;
  if (Error Problem = Builder(Work, Script.str()).build(Flags))
    return Problem;
  // Programs that the build ran are no training, and `make install` may link.
  return joinErrors(makeEmptyFolder(Work.rawProfiles()), Work.keepFlags(Flags));
}

Expected<std::string> runnerFor(const Target &For,
                                const std::optional<std::string> &Given) {
  if (Error Problem = For.checkTrainable())
    return Problem;
  // The build's own flags may bring a sysroot or a linker, so only qemu is
  // vital.
  Expected<Command> Emulator = Given ? Command() : For.emulator();
  if (!Emulator)
    return joinErrors(joinErrors(For.checkSysroot(), For.checkLinker()),
                      Emulator.takeError());
  // $RUN is split at spaces. QEMU_LD_PREFIX carries such a sysroot instead.
  if (!all_of(*Emulator, isOneWord))
    Emulator->resize(1);
  return Given.value_or(join(*Emulator, " "));
}

} // namespace xpgo
