//===- ProfileModes.cpp - What each of Clang's profile modes needs --------===//

#include "ProfileModes.h"
#include "Dependencies.h"

using namespace llvm;

namespace xpgo {

void addPassOption(Command &Added, const std::string &Option) {
  // Plain -mllvm would also reach a linker, which may not know the option.
  append_range(Added,
               Command{"-Xclang", "-mllvm", "-Xclang", "-xpgo=" + Option});
}

/// What Clang would tell its own lowering of front-end counters. The plugin
/// finds it out too, but does not run on IR or under -save-temps.
static void addFrontEndOptions(const Invocation &Asked, Command &Added) {
  if (!Asked.FrontEndOutput)
    return;
  if (!Asked.FrontEndOutput->empty())
    addPassOption(Added, "output=" + *Asked.FrontEndOutput);
  if (Asked.UpdatesAtomically)
    addPassOption(Added, "counters=atomic");
}

Error checkModes(const Invocation &Asked) {
  // Either one turns off the front end's counters, which the mapping refers to.
  if (!Asked.Compiles || !Asked.MapsCoverage ||
      !(Asked.SecondRound || Asked.CountsColdFunctions))
    return Error::success();
  StringRef Other = Asked.SecondRound
                        ? "-fcs-profile-generate"
                        : "-fprofile-generate-cold-function-coverage";
  return createStringError("-fcoverage-mapping cannot go with " + Other +
                           ", which replaces the counters that it maps; make a "
                           "separate build for each");
}

void addModeOptions(const Invocation &Asked, Command &Added) {
  addFrontEndOptions(Asked, Added);
  // The plugin's own options come last, because they outrank Clang's flags.
  for (const std::string &Option : Asked.PluginOptions)
    addPassOption(Added, Option);
  if (Asked.SampleUse)
    dependOn(*Asked.SampleUse, Added);
  if (Asked.Remapping)
    dependOn(*Asked.Remapping, Added);
}

} // namespace xpgo
