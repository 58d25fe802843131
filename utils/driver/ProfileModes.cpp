//===- ProfileModes.cpp - What each of Clang's profile modes needs --------===//

#include "ProfileModes.h"
#include "Cache.h"
#include "Dependencies.h"
#include "Messages.h"
#include "ProfileCache.h"
#include "clang/Driver/Driver.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::opt;
using namespace clang::options;

namespace xpgo {

static const Arg *secondRound(const ArgList &Args) {
  const Arg *Last =
      Args.getLastArg(OPT_fcs_profile_generate, OPT_fcs_profile_generate_EQ,
                      OPT_fno_profile_generate);
  return Last && !Last->getOption().matches(OPT_fno_profile_generate) ? Last
                                                                      : nullptr;
}

/// What Clang would tell its own lowering of front-end counters. The plugin
/// finds it out too, but does not run on IR or under -save-temps.
static Command frontEndOptions(const ArgList &Args) {
  Command Options;
  const Arg *Generate = Args.getLastArg(OPT_fprofile_instr_generate,
                                        OPT_fprofile_instr_generate_EQ,
                                        OPT_fno_profile_instr_generate);
  if (!Generate ||
      Generate->getOption().matches(OPT_fno_profile_instr_generate))
    return Options;
  if (Generate->getNumValues() && *Generate->getValue())
    Options.push_back(std::string("output=") + Generate->getValue());
  if (Args.getLastArgValue(OPT_fprofile_update_EQ).ends_with("atomic"))
    Options.emplace_back("counters=atomic");
  return Options;
}

/// lld's ThinLTO cache knows nothing of pass plugins or of the second round,
/// but its key does include the -mllvm options.
static Expected<std::string> cacheKey(const Installation &Install,
                                      const Invocation &Asked,
                                      const ArgList &Args) {
  CacheKey Key;
  Key.addStatusOf(Install.passes());
  if (const Arg *Round = secondRound(Args))
    Key.add(Round->getAsString(Args));
  if (const Arg *Remapping = Args.getLastArg(OPT_fprofile_remapping_file_EQ))
    Key.addStatusOf(Remapping->getValue());
  if (Asked.ProfileUse) {
    Expected<PreparedProfile> Profile = prepareProfile(*Asked.ProfileUse);
    if (!Profile)
      return Profile.takeError();
    Key.addStatusOf(Profile->Path);
  }
  return Key.name();
}

/// Clang hands the linker neither pass plugins nor their options.
static Error addLinkTimePasses(const Installation &Install,
                               const Invocation &Asked, const ArgList &Args,
                               Command &Added) {
  Expected<std::string> Key = cacheKey(Install, Asked, Args);
  if (!Key)
    return Key.takeError();
  Command Options = Asked.PluginOptions;
  Options.push_back("cache-key=" + *Key);
  if (Asked.ProfileUse)
    Options.emplace_back("profile-checked");
  if (const Arg *Remapping = Args.getLastArg(OPT_fprofile_remapping_file_EQ))
    Options.push_back(std::string("remapping=") + Remapping->getValue());

  append_range(Added,
               Command{"-Xlinker", "--load-pass-plugin=" + Install.passes(),
                       "-Xlinker", "-mllvm=-load=" + Install.passes()});
  for (const std::string &Option : Options)
    append_range(Added, Command{"-Xlinker", "-mllvm=-xpgo=" + Option});
  return Error::success();
}

/// What Clang tells the linker about profiles, but only under -flto.
static Error addLinkTimeProfiles(const Invocation &Asked, const ArgList &Args,
                                 Command &Added) {
  auto Add = [&](const Twine &Option) {
    append_range(Added, Command{"-Xlinker", ("--plugin-opt=" + Option).str()});
  };
  if (Asked.UsesSamples)
    Add("sample-profile=" + Args.getLastArgValue(OPT_fprofile_sample_use_EQ));
  if (const Arg *Round = secondRound(Args)) {
    SmallString<128> Pattern(Round->getNumValues() ? Round->getValue() : "");
    sys::path::append(Pattern, "default_%m.profraw");
    Add("cs-profile-generate");
    Add("cs-profile-path=" + Pattern);
  } else if (Asked.ProfileUse) {
    Expected<PreparedProfile> Profile = prepareProfile(*Asked.ProfileUse);
    if (!Profile)
      return Profile.takeError();
    Add("cs-profile-path=" + Profile->Path);
  }
  return Error::success();
}

/// The second round instruments in LTO back ends, where only lld runs plugins.
static void warnIfSecondRoundIsStock(const Invocation &Asked,
                                     const ArgList &Args) {
  if (!secondRound(Args) || Asked.IsSilent)
    return;
  bool LinksBitcode = Asked.Links && Asked.UsesLTO;
  if (Args.hasArg(OPT_fthinlto_index_EQ) || (LinksBitcode && !Asked.UsesLLD))
    printWarning("this LTO back end runs no plugin, so -fcs-profile-generate "
                 "gets Clang's own counters, which threads can lose; let "
                 "-fuse-ld=lld run the back ends");
  else if (LinksBitcode && Args.hasArg(OPT_O_Group) &&
           Args.getLastArg(OPT_O_Group)->getOption().matches(OPT_O0))
    printWarning("-fcs-profile-generate counts nothing in a link at -O0; use "
                 "-O1 or higher");
}

Error addModeOptions(const Installation &Install, const Invocation &Asked,
                     Command &Added) {
  BumpPtrAllocator Strings;
  SmallVector<const char *> Words;
  for (const std::string &Word : Asked.Options)
    Words.push_back(Word.c_str());
  consumeError(clang::driver::expandResponseFiles(Words, /*ClangCLMode=*/false,
                                                  Strings));
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  InputArgList Args = clang::getDriverOptTable().ParseArgs(
      Words, MissingIndex, MissingCount, Visibility(ClangOption));

  // The plugin's own options come last, because they outrank Clang's flags.
  if (Command Options = frontEndOptions(Args); !Options.empty())
    for (const std::string &Option :
         concat<const std::string>(Options, Asked.PluginOptions))
      append_range(Added,
                   Command{"-Xclang", "-mllvm", "-Xclang", "-xpgo=" + Option});
  warnIfSecondRoundIsStock(Asked, Args);
  if (Asked.UsesSamples)
    dependOn(Args.getLastArgValue(OPT_fprofile_sample_use_EQ), Added);
  if (const Arg *Remapping = Args.getLastArg(OPT_fprofile_remapping_file_EQ))
    dependOn(Remapping->getValue(), Added);
  if (!Asked.linksWithPasses())
    return Error::success();
  if (!Asked.UsesLTO)
    if (Error Problem = addLinkTimeProfiles(Asked, Args, Added))
      return Problem;
  return addLinkTimePasses(Install, Asked, Args, Added);
}

} // namespace xpgo
