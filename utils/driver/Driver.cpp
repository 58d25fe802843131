//===- Driver.cpp - xpgo-clang and xpgo-clang++ ---------------------------===//
//
// With no profile flag this becomes Clang, with the arguments unchanged. With
// one, it adds options after the user's: later ones win.
//
//===----------------------------------------------------------------------===//

#include "Dependencies.h"
#include "GcovResources.h"
#include "Invocation.h"
#include "Journal.h"
#include "LinkTime.h"
#include "Messages.h"
#include "Probes.h"
#include "Profile/TextFile.h"
#include "ProfileCache.h"
#include "ProfileModes.h"
#include "RuntimeLibrary.h"
#include "WholeProgram.h"
#include "llvm/Support/Path.h"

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

static Error addRuntime(const Installation &Install, const Invocation &Asked,
                        Command &Added, Command &Inputs) {
  // Even for -r, which gets no runtime.
  if (Asked.Instruments)
    Added.emplace_back("-noprofilelib");
  bool LinksGcov = Asked.Links && Asked.UsesGcov;
  if (!Asked.LinksRuntime && !LinksGcov)
    return Error::success();
  Expected<std::string> Library = runtimeLibrary(Install, Asked.For);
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
  if (Inputs.empty())
    append_range(Added, Command{"-Xlinker", *Library});
  else
    Inputs.push_back(*Library);
  // See runtime/Api/StaticStart.cpp.
  if (HasLibC && Asked.LinksLibC && Asked.LinksStatically)
    Added.emplace_back("-Wl,--wrap=__libc_start_main");
  // The link's own -lc came before the runtime.
  if (HasLibC && !Asked.LinksLibC && Inputs.empty())
    Added.emplace_back("-lc");
  return Error::success();
}

static Error addProfileOptions(const Installation &Install,
                               const Invocation &Asked, Command &Added,
                               Command &Inputs) {
  if (Error Problem = checkModes(Asked))
    return Problem;
  addPlugins(Install, Added);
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
  return addRuntime(Install, Asked, Added, Inputs);
}

/// Clang's own words for a missing cross toolchain do not name the cause.
static void explainFailure(const Invocation &Asked) {
  if (!Asked.For.Triple.isOSLinux() || !Asked.LinksLibC)
    return;
  printError(joinErrors(Asked.For.checkSysroot(), Asked.Links
                                                      ? Asked.For.checkLinker()
                                                      : Error::success()));
  if (Asked.Links)
    printError(Asked.For.checkServedBy(Asked.Linker, Asked.Instruments));
}

static int becomeClang(const Command &Arguments) {
  become(Arguments);
  return printError(createFileError(Arguments.front(), errnoAsErrorCode()));
}

int main(int Argc, const char **Argv) {
  bool ForCXX = sys::path::filename(Argv[0]).contains("++");
  Command Arguments(1);
  if (Error Problem = Installation::clang(ForCXX).moveInto(Arguments.front()))
    return printError(std::move(Problem));
  ArrayRef<const char *> Given(Argv + 1, Argv + Argc);
  std::optional<Journal> Log = Journal::takeOption(Given);
  SmallVector<const char *> ForClang(Given);
  erase(ForClang, WholeProgramOption);
  Invocation Asked = Invocation::parse(ForClang);
  if (isProbe(Asked))
    Log.reset();
  if (!Asked.hasProfileFlag() && !Log) {
    append_range(Arguments, ForClang);
    return becomeClang(Arguments);
  }

  Installation Install(Argv[0]);
  if (ForClang.size() != Given.size() && Asked.ProfileUse && !isProbe(Asked)) {
    Command Driver{Install.driver(ForCXX)};
    if (Log)
      Driver.push_back(Log->option());
    addHotOrdering(Asked, Asked.Options);
    if (std::optional<int> Status = buildWithLTO(Install, Driver, Asked))
      return *Status < 0 ? 1 : *Status;
  }

  Command Added;
  Command Inputs = Asked.TrailingInputs;
  if (Asked.hasProfileFlag())
    if (Error Problem = addProfileOptions(Install, Asked, Added, Inputs))
      return printError(std::move(Problem));
  if (Log) {
    dependOn(Log->stamp(), Added);
    // The stamp and the profile are in the cache, which may be deleted.
    Added.emplace_back("-MP");
  }
  auto CommandWith = [&](const Command &More) {
    Command All = Arguments;
    append_range(All, Asked.Options);
    All.emplace_back("--start-no-unused-arguments");
    append_range(All, concat<const std::string>(More, Added));
    All.emplace_back("--end-no-unused-arguments");
    append_range(All, Inputs);
    return All;
  };

  if (!Log && Asked.For.Flags.empty() && Asked.For.LinkerFlags.empty())
    return becomeClang(CommandWith({}));
  Expected<int> Status =
      Log ? Log->record(Asked, CommandWith) : run(CommandWith({}));
  if (!Status)
    return printError(Status.takeError());
  if (*Status != 0)
    explainFailure(Asked);
  return *Status < 0 ? 1 : *Status;
}
