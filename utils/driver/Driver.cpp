//===- Driver.cpp - xpgo-clang and xpgo-clang++ ---------------------------===//
//
// With no profile flag this becomes Clang, with the arguments unchanged. With
// one, it adds options after the user's: later ones win.
//
//===----------------------------------------------------------------------===//

#include "Invocation.h"
#include "Messages.h"
#include "ProfileCache.h"
#include "ProfileModes.h"
#include "RuntimeLibrary.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
using namespace xpgo;

static void addPassOption(Command &Added, const std::string &Option) {
  // Plain -mllvm would also reach a linker, which may not know the option.
  append_range(Added,
               Command{"-Xclang", "-mllvm", "-Xclang", "-xpgo=" + Option});
}

/// The plugin serves source files. The passes serve IR, as under -save-temps.
static void addPlugins(const Installation &Install, const Invocation &Asked,
                       Command &Added) {
  append_range(Added, Command{"-fplugin=" + Install.plugin(),
                              "-fplugin=" + Install.passes(),
                              "-fpass-plugin=" + Install.passes()});
  for (const std::string &Option : Asked.PluginOptions)
    addPassOption(Added, Option);
}

static Error addProfile(const Invocation &Asked, Command &Added) {
  if (!Asked.ProfileUse || !(Asked.Compiles || (Asked.Links && Asked.UsesLTO)))
    return Error::success();
  Expected<PreparedProfile> Profile = prepareProfile(*Asked.ProfileUse);
  if (!Profile)
    return Profile.takeError();
  if (!Asked.IsSilent)
    for_each(Profile->Warnings, printWarning);
  Added.push_back("-fprofile-use=" + Profile->Path);
  addPassOption(Added, "profile-checked");
  return Error::success();
}

static Error addRuntime(const Installation &Install, const Invocation &Asked,
                        Command &Added, Command &Inputs) {
  if (!Asked.LinksRuntime)
    return Error::success();
  Expected<std::string> Library = runtimeLibrary(Install, Asked.For);
  if (!Library)
    return Library.takeError();
  // gcov's runtime is in the same library as stock's profile runtime.
  if (!Asked.UsesGcov)
    Added.emplace_back("-noprofilelib");
  append_range(Added, Command{"-u", "__llvm_profile_runtime"});
  if (Inputs.empty())
    append_range(Added, Command{"-Xlinker", *Library});
  else
    Inputs.push_back(*Library);
  // Before version 2.34, glibc kept its thread functions apart.
  if (Asked.LinksLibC && Asked.For.Triple.isGNUEnvironment())
    Added.emplace_back("-lpthread");
  return Error::success();
}

/// Clang's own words for a missing cross toolchain do not name the cause.
static void explainFailure(const Invocation &Asked) {
  if (!Asked.For.Triple.isOSLinux() || !Asked.LinksLibC)
    return;
  printError(joinErrors(Asked.For.checkSysroot(), Asked.Links
                                                      ? Asked.For.checkLinker()
                                                      : Error::success()));
}

static int become(const Command &Arguments) {
  std::vector<char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(const_cast<char *>(Argument.c_str()));
  Pointers.push_back(nullptr);
  execv(Pointers.front(), Pointers.data());
  return printError(createFileError(Arguments.front(), errnoAsErrorCode()));
}

int main(int Argc, const char **Argv) {
  Command Arguments(1);
  if (Error Problem =
          Installation::clang(sys::path::filename(Argv[0]).contains("++"))
              .moveInto(Arguments.front()))
    return printError(std::move(Problem));
  ArrayRef<const char *> Given(Argv + 1, Argv + Argc);
  Invocation Asked = Invocation::parse(Given);
  if (!Asked.hasProfileFlag()) {
    append_range(Arguments, Given);
    return become(Arguments);
  }

  Installation Install(Argv[0]);
  Command Added{"--start-no-unused-arguments"};
  Command Inputs = Asked.TrailingInputs;
  addPlugins(Install, Asked, Added);
  if (Error Problem = addModeOptions(Install, Asked, Added))
    return printError(std::move(Problem));
  if (Error Problem = addProfile(Asked, Added))
    return printError(std::move(Problem));
  if (Error Problem = addRuntime(Install, Asked, Added, Inputs))
    return printError(std::move(Problem));
  Added.emplace_back("--end-no-unused-arguments");
  append_range(Arguments, concat<std::string>(Asked.Options, Added, Inputs));

  if (Asked.For.Flags.empty() && Asked.For.LinkerFlags.empty())
    return become(Arguments);
  int Status = run(Arguments);
  if (Status != 0)
    explainFailure(Asked);
  return Status < 0 ? 1 : Status;
}
