//===- Driver.cpp - xpgo-clang and xpgo-clang++ ---------------------------===//
//
// With no profile flag this becomes Clang, with the arguments unchanged. With
// one, it adds options after the user's: later ones win.
//
//===----------------------------------------------------------------------===//

#include "CLibrary.h"
#include "Dependencies.h"
#include "GcovResources.h"
#include "LinkTime.h"
#include "Messages.h"
#include "MissingFlag.h"
#include "Probes.h"
#include "Profile/TextFile.h"
#include "ProfileCache.h"
#include "ProfileModes.h"
#include "Request.h"
#include "RuntimeLibrary.h"
#include "ScratchFolder.h"
#include "StockRemarks.h"
#include "WholeProgram.h"

using namespace llvm;
using namespace xpgo;

/// The plugin serves source files. The passes serve IR, as under -save-temps.
static void addPlugins(const Installation &Install, Command &Added) {
  append_range(Added, Command{"-fplugin=" + Install.plugin(),
                              "-fplugin=" + Install.passes(),
                              "-fpass-plugin=" + Install.passes()});
}

/// Returns the path that Clang is given, if any.
static Expected<std::string> addProfile(const Invocation &Asked,
                                        Command &Added) {
  if (!Asked.ProfileUse || !(Asked.Compiles || (Asked.Links && Asked.UsesLTO) ||
                             Asked.linksWithPasses()))
    return "";
  Expected<PreparedProfile> Profile = prepareProfile(*Asked.ProfileUse);
  if (!Profile)
    return Profile.takeError();
  if (!Asked.IsSilent)
    for_each(Profile->Warnings, printWarning);
  Added.push_back("-fprofile-use=" + Profile->Path);
  addPassOption(Added, "profile-checked");
  dependOnProfile(*Asked.ProfileUse, Profile->Sources, Added);
  // A probe's main is not the program's, and a warning could fail the probe.
  if (isProbe(Asked))
    Added.emplace_back("-fno-profile-instr-use");
  return Profile->Path;
}

static void addRemarkFilters(const Invocation &Asked, Command &Added) {
  for (const auto &[Option, Filter] : Asked.RemarkFilters)
    if (std::string Wider = widenRemarkFilter(Filter); Wider != Filter)
      Added.push_back(Option + Wider);
}

static Error addRuntime(const Installation &Install, const Invocation &Asked,
                        Command &Added) {
  // Even for -r, which gets no runtime.
  if (Asked.Instruments)
    Added.emplace_back("-noprofilelib");
  bool LinksGcov = Asked.Links && Asked.UsesGcov;
  if (!Asked.LinksRuntime && !LinksGcov)
    return Error::success();
  Expected<std::string> Library = runtimeLibrary(Install, Asked.For);
  if (!Library && errorToBool(Asked.For.checkFlags())) {
    consumeError(Library.takeError());
    // Then Clang stops before the link, and says why in its own words.
    if (Asked.Compiles)
      return Error::success();
    Library = runtimeLibrary(Install, Asked.For.withoutRefusedFlags());
  }
  if (!Library)
    return joinErrors(Library.takeError(), Asked.For.Triple.isOSLinux()
                                               ? Asked.For.checkLinker()
                                               : Error::success());
  if (LinksGcov) {
    Expected<std::string> Resources = resourcesForGcov(Asked.For, *Library);
    if (!Resources)
      return Resources.takeError();
    Added.push_back("-resource-dir=" + *Resources);
  }
  if (!Asked.LinksRuntime)
    return Error::success();
  if (!isProbe(Asked))
    append_range(Added, Command{"-u", "__llvm_profile_runtime"});
  bool HasLibC =
      Asked.For.Triple.isOSLinux() && (Asked.LinksLibC || Asked.NamesLibC);
  // Even a program that wants no file then counts in a shard for each thread.
  if (HasLibC && !isProbe(Asked))
    append_range(Added, Command{"-u", "__xpgo_runtime"});
  append_range(Added, Command{"-Xlinker", *Library});
  // See runtime/Api/StaticStart.cpp. On MIPS, musl's function finds its data by
  // its own symbol, which lld would wrap too.
  const Triple &For = Asked.For.Triple;
  if (HasLibC && Asked.LinksLibC && Asked.LinksStatically &&
      !(For.isMIPS() && For.isMusl() && Asked.Linker == LinkerKind::LLD))
    Added.emplace_back("-Wl,--wrap=__libc_start_main");
  // The link's own -lc came before the runtime.
  if (HasLibC && !Asked.LinksLibC)
    Added.emplace_back("-lc");
  return Error::success();
}

static Error addProfileOptions(const Installation &Install,
                               const Invocation &Asked, Command &Added) {
  if (Error Problem = checkModes(Asked))
    return Problem;
  if (Asked.Compiles && Asked.UsesLibCHeaders)
    if (Error Problem = checkCHeaders(Asked.For))
      return Problem;
  if (Asked.Links && Asked.LinksLibC)
    if (Error Problem = checkCLibrary(Asked.For, Asked.LibraryFolders))
      return Problem;
  addPlugins(Install, Added);
  addRemarkFilters(Asked, Added);
  // A build gives the same flags to its assembly files, which use none of them.
  if (!Asked.Compiles && !Asked.Links)
    Added.emplace_back("-Qunused-arguments");
  // The plugin checks too, but Clang crashes on some lists before it can.
  if (Asked.Instruments && Asked.Compiles)
    for (StringRef List : Asked.ProfileLists)
      if (Error Problem = checkProfileList(List))
        return Problem;
  if (Asked.Instruments && isProbe(Asked))
    Added.push_back("-fprofile-list=" + Install.emptyProfileList());
  Expected<std::string> Profile = addProfile(Asked, Added);
  if (!Profile)
    return Profile.takeError();
  addModeOptions(Asked, Added);
  addLinkTimeOptions(Install, Asked, *Profile, Added);
  if (Error Problem = dependOnPlugins(Install, Asked, Added))
    return Problem;
  return addRuntime(Install, Asked, Added);
}

/// Clang's own words for a missing flag or cross toolchain do not name the
/// cause.
static void explainFailure(const Invocation &Asked, bool ChecksToolchain) {
  const Target &For = Asked.For;
  if (Asked.Links && !isProbe(Asked))
    printError(checkForMissingFlag(Asked));
  // With a flag that Clang refuses, every check would fail.
  if (!ChecksToolchain || !For.Triple.isOSLinux() || !Asked.LinksLibC ||
      errorToBool(For.checkFlags()))
    return;
  if (Asked.Links || (Asked.Compiles && Asked.UsesLibCHeaders))
    printError(For.checkSysroot());
  if (Asked.Links)
    printError(joinErrors(For.checkLinker(),
                          For.checkServedBy(Asked.Linker, Asked.Instruments)));
}

static int exitStatus(int Status) { return Status < 0 ? 1 : Status; }

static int becomeOrFail(const Command &Arguments) {
  become(Arguments);
  return printError(createFileError(Arguments.front(), errnoAsErrorCode()));
}

static int runUnchanged(const Request &Wanted, const Invocation &Asked) {
  Command All = Wanted.Clang.command(Wanted.ForCXX);
  append_range(All, Wanted.Arguments);
  if (!Asked.Links || Asked.LacksValue || isProbe(Asked))
    return becomeOrFail(All);
  int Status = run(All);
  if (Status != 0)
    explainFailure(Asked, /*ChecksToolchain=*/false);
  return exitStatus(Status);
}

static int runWithOptions(const Installation &Install, const Request &Wanted,
                          const Invocation &Asked) {
  Command Added;
  if (Asked.hasProfileFlag())
    if (Error Problem = addProfileOptions(Install, Asked, Added))
      return printError(std::move(Problem));
  if (Wanted.Log) {
    dependOn(Wanted.Log->stamp(), Added);
    // The stamp and the profile are in the cache, which may be deleted.
    Added.emplace_back("-MP");
    // It pairs each binary with its raw profiles.
    if (Asked.Links && Asked.Instruments)
      Added.emplace_back("-Wl,--build-id");
  }
  auto CommandWith = [&](const Command &More) {
    Command All = Wanted.Clang.command(Wanted.ForCXX);
    append_range(All, Asked.Options);
    Command Ours{"--start-no-unused-arguments"};
    append_range(Ours, concat<const std::string>(More, Added));
    Ours.emplace_back("--end-no-unused-arguments");
    for (const std::string &Option : Ours)
      All.push_back(Asked.IsCL ? "/clang:" + Option : Option);
    append_range(All, Asked.LastOptions);
    return All;
  };

  bool ChecksToolchain =
      Wanted.Log || !Asked.For.Flags.empty() || !Asked.For.LinkerFlags.empty();
  if (!ChecksToolchain && !Asked.Links)
    return becomeOrFail(CommandWith({}));
  auto RunClang = [&] {
    Expected<int> Status = Wanted.Log ? Wanted.Log->record(Asked, CommandWith)
                                      : run(CommandWith({}));
    if (!Status)
      return printError(Status.takeError());
    if (*Status != 0)
      explainFailure(Asked, ChecksToolchain);
    return exitStatus(*Status);
  };
  if (!Asked.Links || !Asked.UsesLTO)
    return RunClang();
  return withScratchFolder([&](const std::string &Folder) {
    redirectTemporaryFiles(Folder);
    return RunClang();
  });
}

/// Hands the request to the build of xpgo for its Clang.
static int becomeDriverOf(const Installation &Build, const Request &Wanted) {
  Command All = Wanted.forDriver(Build.driver(Wanted.ForCXX));
  if (Wanted.WholeProgram)
    All.emplace_back(WholeProgramOption);
  append_range(All, Wanted.Arguments);
  return becomeOrFail(All);
}

int main(int Argc, const char **Argv) {
  if (is_contained(ArrayRef(Argv, Argc), QuestionMark))
    return 0;
  Expected<Request> Wanted = Request::read(ArrayRef(Argv, Argc));
  if (!Wanted)
    return printError(Wanted.takeError());
  Installation Own(Argv[0]);
  Expected<Installation> Install = Own.buildFor(Wanted->Clang);
  if (!Install)
    return printError(Install.takeError());
  if (Install->Prefix != Own.Prefix)
    return becomeDriverOf(*Install, *Wanted);
  if (is_contained(Wanted->Arguments, "--xpgo-print-prefix")) {
    outs() << Own.Prefix << '\n';
    return 0;
  }

  Invocation Asked =
      Invocation::parse(Wanted->Clang, Wanted->ForCXX, Wanted->Arguments);
  if (isProbe(Asked))
    Wanted->Log.reset();
  // An option that lacks its value would take the first that the driver adds.
  if ((!Asked.hasProfileFlag() && !Wanted->Log) || Asked.LacksValue)
    return runUnchanged(*Wanted, Asked);
  if (Wanted->WholeProgram && Asked.ProfileUse && !isProbe(Asked)) {
    addHotOrdering(Asked, Asked.Options);
    if (std::optional<int> Status = buildWithLTO(
            Own, Wanted->forDriver(Own.driver(Wanted->ForCXX)), Asked))
      return exitStatus(*Status);
  }
  return runWithOptions(Own, *Wanted, Asked);
}
