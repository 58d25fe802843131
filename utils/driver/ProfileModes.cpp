//===- ProfileModes.cpp - What each of Clang's profile modes needs --------===//

#include "ProfileModes.h"
#include "Cache.h"
#include "Dependencies.h"
#include "Messages.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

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

/// lld's ThinLTO cache knows nothing of pass plugins or of the second round,
/// but its key does include the -mllvm options.
static std::string cacheKey(const Installation &Install,
                            const Invocation &Asked, StringRef Profile) {
  CacheKey Key;
  Key.addStatusOf(Install.passes());
  if (Asked.SecondRound)
    Key.add(*Asked.SecondRound);
  if (Asked.Remapping)
    Key.addStatusOf(*Asked.Remapping);
  if (Asked.ProfileUse)
    Key.addStatusOf(Profile);
  return Key.name();
}

/// Clang hands the linker neither pass plugins nor their options.
static void addLinkTimePasses(const Installation &Install,
                              const Invocation &Asked, StringRef Profile,
                              Command &Added) {
  Command Options = Asked.PluginOptions;
  Options.push_back("cache-key=" + cacheKey(Install, Asked, Profile));
  if (Asked.ProfileUse)
    Options.emplace_back("profile-checked");
  if (Asked.Remapping)
    Options.push_back("remapping=" + *Asked.Remapping);

  append_range(Added,
               Command{"-Xlinker", "--load-pass-plugin=" + Install.passes(),
                       "-Xlinker", "-mllvm=-load=" + Install.passes()});
  for (const std::string &Option : Options)
    append_range(Added, Command{"-Xlinker", "-mllvm=-xpgo=" + Option});
}

/// What Clang tells the linker about profiles, but only under -flto.
static void addLinkTimeProfiles(const Invocation &Asked, StringRef Profile,
                                Command &Added) {
  auto Add = [&](const Twine &Option) {
    append_range(Added, Command{"-Xlinker", ("--plugin-opt=" + Option).str()});
  };
  if (Asked.SampleUse)
    Add("sample-profile=" + *Asked.SampleUse);
  if (Asked.SecondRound) {
    SmallString<128> Pattern(*Asked.SecondRound);
    sys::path::append(Pattern, "default_%m.profraw");
    Add("cs-profile-generate");
    Add("cs-profile-path=" + Pattern);
  } else if (Asked.ProfileUse) {
    Add("cs-profile-path=" + Profile);
  }
}

/// The second round instruments in LTO back ends, where only lld runs plugins.
static void warnIfSecondRoundIsStock(const Invocation &Asked) {
  if (!Asked.SecondRound || Asked.IsSilent)
    return;
  bool LinksBitcode = Asked.Links && Asked.UsesLTO;
  if (Asked.IsLTOBackEnd || (LinksBitcode && !Asked.UsesLLD))
    printWarning("this LTO back end runs no plugin, so -fcs-profile-generate "
                 "gets Clang's own counters, which threads can lose; let "
                 "-fuse-ld=lld run the back ends");
  else if (LinksBitcode && Asked.RefusesToOptimize)
    printWarning("-fcs-profile-generate counts nothing in a link at -O0; use "
                 "-O1 or higher");
}

void addModeOptions(const Installation &Install, const Invocation &Asked,
                    StringRef Profile, Command &Added) {
  addFrontEndOptions(Asked, Added);
  // The plugin's own options come last, because they outrank Clang's flags.
  for (const std::string &Option : Asked.PluginOptions)
    addPassOption(Added, Option);
  warnIfSecondRoundIsStock(Asked);
  if (Asked.SampleUse)
    dependOn(*Asked.SampleUse, Added);
  if (Asked.Remapping)
    dependOn(*Asked.Remapping, Added);
  if (!Asked.linksWithPasses())
    return;
  if (!Asked.UsesLTO)
    addLinkTimeProfiles(Asked, Profile, Added);
  addLinkTimePasses(Install, Asked, Profile, Added);
}

} // namespace xpgo
