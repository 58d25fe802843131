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

class Cycle {
public:
  Cycle(const Workspace &Work, const CycleOptions &Options)
      : Work(Work), Options(Options), Build(Work, Options.Build),
        WholeProgram(Options.WholeProgram) {}

  Expected<CycleResult> run() {
    CycleResult Result;
    if (Options.Compare) {
      announce("building with no profile");
      if (Error Problem = Build.build({}))
        return Problem;
      if (Error Problem = time(Result.Plain))
        return Problem;
    }
    for (unsigned Round = 0; Round < Options.Rounds; ++Round)
      if (Error Problem = train(/*ContextSensitive=*/Round > 0))
        return Problem;

    announce("building with the profile");
    if (Error Problem = buildWithProfile({}))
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
    if (Options.Compare)
      if (Error Problem = time(Result.Optimized))
        return Problem;
    if (Error Problem = mergeProfilesInto({Profile}, Options.Output))
      return Problem;
    if (Error Problem = Work.keepProfile(Profile, WholeProgram))
      return Problem;
    Result.IsWholeProgram = WholeProgram;
    return Result;
  }

private:
  void announce(const Twine &Action) {
    unsigned NumSteps = 2 * Options.Rounds + 1 + (Options.Compare ? 3 : 0);
    if (Options.ShowsProgress)
      WithColor(errs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true)
          << "xpgo: [" << ++Step << "/" << NumSteps << "] " << Action << '\n';
  }

  /// The first round needs no LTO: its counters are placed before it.
  Error buildWithProfile(Command Flags) {
    Flags.push_back("-fprofile-use=" + Profile);
    if (!WholeProgram)
      return Build.build(Flags);
    Command WithLTO = Flags;
    WithLTO.emplace_back(WholeProgramOption);
    // The driver falls back by itself, but a build has other tools too.
    return handleErrors(Build.build(WithLTO), [&](const StepFailure &) {
      printNote("the build failed with whole-program optimisation, so it runs "
                "again without; --no-whole-program skips the first attempt");
      WholeProgram = false;
      return Build.build(Flags);
    });
  }

  Error train(bool ContextSensitive) {
    announce(ContextSensitive ? "building with the profile, and with counters "
                                "after inlining"
                              : "building with counters");
    if (Error Problem =
            ContextSensitive
                ? buildWithProfile(
                      {"-fcs-profile-generate=" + Work.rawPattern()})
                : Build.build({"-fprofile-generate=" + Work.rawPattern()}))
      return Problem;
    if (ContextSensitive && !optimizes())
      return createStringError("--rounds=2 needs an optimising build; add -O2 "
                               "to the build's flags");

    announce("training");
    // Programs that the build ran, such as code generators, are no training.
    if (Error Problem = makeEmptyFolder(Work.rawProfiles()))
      return Problem;
    if (Error Problem = Work.runShell("the training", Options.Train))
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
    Profile =
        Work.path(ContextSensitive ? "round2.profdata" : "round1.profdata");
    if (Error Problem = mergeProfilesInto(Parts, Profile))
      return Problem;
    Expected<Report> Counts = Report::make(Profile, {});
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
    announce("timing " + Twine(Seconds.size()) + " runs of the training");
    for (double &One : Seconds) {
      Clock::time_point Start = Clock::now();
      if (Error Problem = Work.runShell("the timed run", Options.Train))
        return withNote(std::move(Problem));
      One = std::chrono::duration<double>(Clock::now() - Start).count();
    }
    sort(Seconds);
    return Error::success();
  }

  const Workspace &Work;
  const CycleOptions &Options;
  Builder Build;
  bool WholeProgram;
  std::string Profile;        ///< The sum of the rounds so far.
  StringSet<> TrainedSources; ///< Compiled with counters, by either command.
  unsigned Step = 0;
};

} // namespace

Expected<CycleResult> runCycle(const Workspace &Work,
                               const CycleOptions &Options) {
  return Cycle(Work, Options).run();
}

Expected<std::string> runnerFor(const Target &For,
                                const std::optional<std::string> &Given) {
  if (Error Problem =
          joinErrors(Installation::clang().takeError(), For.checkTrainable()))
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
