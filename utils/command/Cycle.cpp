//===- Cycle.cpp - Build, train, and build again with the profile ---------===//

#include "Cycle.h"
#include "Builder.h"
#include "Cache.h"
#include "Merge.h"
#include "Messages.h"
#include "Profile/FunctionProfile.h"
#include "Profile/ProfileFiles.h"
#include "Shell.h"
#include "TrainingCounts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace xpgo {
namespace {

constexpr size_t NumTimedRuns = 3;
constexpr StringLiteral TimingStep = "timing 3 runs of the training";

Command firstRoundFlags(const Workspace &Work, const CycleOptions &Options) {
  Command Flags{"-fprofile-generate=" + Work.rawPattern()};
  append_range(Flags, flagsForExcluding(Options.Without));
  return Flags;
}

class Cycle {
public:
  Cycle(Workspace &Work, const CycleOptions &Options, Progress Start)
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
    if (!Result && Options.ShowsProgress)
      for_each(waysToGoOn(), printNote);
    return Result;
  }

private:
  std::vector<std::string> waysToGoOn() const {
    if (!State.StepsDone)
      return {};
    std::vector<std::string> Notes;
    if (!Profile.empty())
      Notes.push_back("the training is saved in '" + Profile +
                      "'; --profile builds with it");
    Notes.push_back("'xpgo optimize --resume' goes on after step " +
                    itostr(State.StepsDone));
    return Notes;
  }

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
    if (Error Problem = Counts.rescue())
      return Problem;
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
    MergeOptions How;
    How.Without = Options.Without;
    if (Error Problem = mergeTrainings({{Options.GivenProfile}}, How, Profile))
      return Problem;
    return sys::fs::equivalent(Options.GivenProfile, Work.rawProfiles())
               ? Counts.markSaved()
               : Error::success();
  }

  Expected<CycleResult> finish() {
    CycleResult Result;
    Result.Plain = State.PlainSeconds;
    announce("building with the profile");
    Command Flags = Options.LastFlags;
    Flags.push_back("-fprofile-use=" + Profile);
    if (Error Problem = buildWithProfile(Flags))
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
    if (!Options.Output.empty())
      if (Error Problem = mergeProfilesInto({Profile}, Options.Output))
        return Problem;
    if (Error Problem =
            Work.keepProfile(Profile, State.WholeProgram, Options.LastFlags))
      return Problem;
    Result.IsWholeProgram = State.WholeProgram;
    Result.Account.Profile = !Options.Output.empty()   ? Options.Output
                             : Options.Without.empty() ? Options.GivenProfile
                                                       : Profile;
    if (Error Problem = Progress::discard(Work))
      return Problem;
    return Result;
  }

  void announce(const Twine &Action) {
    unsigned NumSteps = 2 * Options.Rounds + 1 + (Options.Compare ? 3 : 0);
    ++Step;
    if (!Options.ShowsProgress)
      return;
    Work.setLastNotes(waysToGoOn());
    WithColor(errs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << "xpgo: [" << Step << "/" << NumSteps << "] " << Action << '\n';
  }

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
      return firstRoundFlags(Work, Options);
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
    if (Error Problem = Counts.begin(Profile))
      return Problem;
    std::vector<std::string> Notes = waysToGoOn();
    Notes.push_back("the counts so far are in '" + Work.rawProfiles() +
                    "'; --profile builds with them");
    Work.setLastNotes(std::move(Notes));
    Error Failure =
        runWithServer(Work, Options.Server, "the training", Options.Train)
            .takeError();
    if (Failure)
      return withNote(joinErrors(std::move(Failure), Counts.rescue()));
    if (Error Problem = Counts.chooseSide())
      return Problem;
    Expected<std::vector<JournalEntry>> Entries = Work.journal().entries();
    if (!Entries)
      return Entries.takeError();
    for (const JournalEntry &Entry : *Entries)
      if (!Entry.IsLink)
        TrainedSources.insert(Entry.Source);
    if (ContextSensitive)
      if (Error Problem = checkSecondRound())
        return Problem;
    if (Counts.empty())
      return noTraining();

    if (Error Problem = addUpRounds(*Entries, Sum))
      return joinErrors(std::move(Problem), Counts.rescue());
    Expected<Report> Trained = Report::make(Sum.str(), {});
    if (!Trained)
      return Trained.takeError();
    return Trained->Functions.empty() ? noTraining() : Counts.markSaved();
  }

  Error addUpRounds(ArrayRef<JournalEntry> Entries, StringRef Sum) const {
    std::set<std::string> Linked;
    for (const JournalEntry &Entry : Entries)
      if (Entry.IsLink)
        Linked.insert(Entry.Output);
    // After --resume, the journal has only what the training built.
    for (const Builder::Product &Made : Build.products())
      if (Made.Entry.IsLink)
        Linked.insert(Made.Entry.Output);
    MergeOptions How;
    How.Without = Options.Without;
    How.Linked.assign(Linked.begin(), Linked.end());
    How.ClientProfiles = Work.clientProfiles();
    std::vector<WeightedProfile> Rounds{{Work.rawProfiles()}};
    if (!Profile.empty())
      Rounds.push_back({Profile});
    return mergeTrainings(Rounds, How, Sum);
  }

  /// The first round's counts would hide an empty second round in the sum.
  Error checkSecondRound() const {
    if (Expected<IndexedProfile> Second = openProfile(
            Work.rawProfiles(), IndexedProfile::Check, [](const Twine &) {})) {
      for (StringRef Name : Second->names())
        for (const NamedInstrProfRecord &Record : Second->records(Name))
          if (Second->is(InstrProfKind::ContextSensitive) && weightOf(Record))
            return Error::success();
    } else {
      consumeError(Second.takeError());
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
    Seconds.assign(NumTimedRuns, 0);
    for (double &One : Seconds)
      if (Error Problem = runWithServer(Work, Options.Server, "the timed run",
                                        Options.Train)
                              .moveInto(One))
        return withNote(std::move(Problem));
    sort(Seconds);
    return Error::success();
  }

  Workspace &Work;
  const CycleOptions &Options;
  const TrainingCounts Counts{Work};
  Builder Build;
  Progress State;
  std::string Profile;        ///< The sum of the rounds so far.
  StringSet<> TrainedSources; ///< Compiled with counters, by either command.
  int Step = 0;
};

} // namespace

Expected<CycleResult> runCycle(Workspace &Work, const CycleOptions &Options,
                               Progress Start) {
  return Cycle(Work, Options, std::move(Start)).run();
}

Error buildForTraining(const Workspace &Work, const CycleOptions &Options) {
  Command Flags = firstRoundFlags(Work, Options);
  TrainingCounts Counts(Work);
  if (Error Problem = joinErrors(Counts.rescue(), Progress::discard(Work)))
    return Problem;
  if (Error Problem = Builder(Work, Options.Build).build(Flags))
    return Problem;
  // Programs that the build ran are no training, and `make install` may link.
  return joinErrors(Counts.begin(), Work.keepFlags(Flags));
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
