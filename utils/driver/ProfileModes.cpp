//===- ProfileModes.cpp - What each of Clang's profile modes needs --------===//

#include "ProfileModes.h"
#include "Dependencies.h"
#include "Options.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace xpgo {

void addPassOption(Command &Added, const std::string &Option) {
  // Plain -mllvm would also reach a linker, which may not know the option.
  append_range(Added,
               Command{"-Xclang", "-mllvm", "-Xclang", "-xpgo=" + Option});
}

static bool hasFrontEndSection(StringRef ProfileList) {
  // A pipe can be read only once.
  if (!sys::fs::is_regular_file(ProfileList))
    return false;
  auto Text = MemoryBuffer::getFile(ProfileList);
  return Text && (*Text)->getBuffer().contains("[clang]");
}

/// Whether -fprofile-instr-generate asks for PGO, which counters in the IR
/// serve better. Coverage builds often give the flag to files with no mapping,
/// but seldom optimise. IR input may have the front end's counters already.
static bool trainsForOptimizer(const Invocation &Asked) {
  return Asked.Optimizes && !Asked.MentionsCoverage && !Asked.CompilesIR &&
         !Asked.PassesProfileFlag && !Asked.SecondRound &&
         !Asked.CountsColdFunctions &&
         none_of(Asked.ProfileLists, hasFrontEndSection);
}

/// What Clang would tell its own lowering of front-end counters. The plugin
/// finds it out too, but does not run on IR or under -save-temps.
static void addFrontEndOptions(const Invocation &Asked, Command &Added) {
  if (!Asked.FrontEndOutput->empty())
    addPassOption(Added, "output=" + *Asked.FrontEndOutput);
  if (Asked.UpdatesAtomically)
    addPassOption(Added, "counters=atomic");
}

/// Counts as -fprofile-generate does, in the file that the build expects. Clang
/// tells the kinds of profile apart when it uses one, whichever flag names it.
static void replaceFrontEndCounters(const Invocation &Asked, Command &Added) {
  append_range(Added, Command{"-Xclang", "-fprofile-instrument=llvm"});
  if (Asked.FrontEndOutput->empty() ||
      *Asked.FrontEndOutput == continuousPattern(""))
    append_range(
        Added, Command{"-Xclang", "-fprofile-instrument-path=default.profraw"});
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
  if (Asked.FrontEndOutput && trainsForOptimizer(Asked))
    replaceFrontEndCounters(Asked, Added);
  else if (Asked.FrontEndOutput)
    addFrontEndOptions(Asked, Added);
  // Clang refuses the pair, so the passes take over -fprofile-generate.
  if (Asked.SampledOutput && Asked.ProfileUse) {
    Added.emplace_back("-fno-profile-generate");
    addPassOption(Added, "output=" + *Asked.SampledOutput);
  }
  // Such a file kept the front end's counters, which would not seem to fit.
  if (Asked.UsesFrontEndFlag && !Asked.Optimizes)
    Added.emplace_back("-Wno-error=backend-plugin");
  // The plugin's own options come last, because they outrank Clang's flags.
  for (const std::string &Option : Asked.PluginOptions)
    addPassOption(Added, Option);
  if (Asked.SampleUse)
    dependOn(*Asked.SampleUse, Added);
  if (Asked.Remapping)
    dependOn(*Asked.Remapping, Added);
}

} // namespace xpgo
