//===- LinkTime.cpp - Run xpgo's passes in the linker ---------------------===//

#include "LinkTime.h"
#include "Cache.h"
#include "ClangOptions.h"
#include "Messages.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static void addLinkerOption(Command &Added, const Twine &Option) {
  append_range(Added, Command{"-Xlinker", Option.str()});
}

/// The ThinLTO cache knows nothing of pass plugins or of the second round,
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
static void addPasses(const Installation &Install, const Invocation &Asked,
                      StringRef Profile, Command &Added) {
  Command Options = Asked.PluginOptions;
  Options.push_back("cache-key=" + cacheKey(Install, Asked, Profile));
  if (Asked.ProfileUse)
    Options.emplace_back("profile-checked");
  if (Asked.Remapping)
    Options.push_back("remapping=" + *Asked.Remapping);

  bool IsLLD = Asked.Linker == LinkerKind::LLD;
  if (IsLLD) {
    addLinkerOption(Added, "--load-pass-plugin=" + Install.passes());
    addLinkerOption(Added, "-mllvm=-load=" + Install.passes());
  } else {
    addLinkerOption(Added, "--plugin=" + Install.linkerPlugin());
  }
  for (const std::string &Option : Options)
    addLinkerOption(Added,
                    (IsLLD ? "-mllvm=-xpgo=" : "--plugin-opt=-xpgo=") + Option);
}

/// What Clang tells the linker about profiles, but only under -flto.
static void addProfiles(const Invocation &Asked, StringRef Profile,
                        Command &Added) {
  auto Add = [&](const Twine &Option) {
    addLinkerOption(Added, "--plugin-opt=" + Option);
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

/// In a large program, LLVM optimises all that is not known to be hot for size,
/// even a function that the profile does not know. The switch against that
/// holds for a whole process, so a linker needs it before any back end starts.
static void sparePresumedCold(const Invocation &Asked, Command &Added) {
  constexpr StringLiteral Switch = "-pgso-cold-code-only-for-instr-pgo";
  if (!Asked.ProfileUse || any_of(Asked.Options, [&](StringRef Option) {
        return Option.contains(Switch);
      }))
    return;
  if (Asked.IsLTOBackEnd)
    append_range(Added, Command{"-mllvm", Switch.str()});
  else if (Asked.linksWithPasses())
    addLinkerOption(Added, "--plugin-opt=" + Switch);
}

static void warnOfMissingPasses(const Invocation &Asked) {
  bool LacksPasses = Asked.IsLTOBackEnd && !LTOBackEndsRunPlugins;
  if (LacksPasses && Asked.SecondRound)
    printWarning("this LTO back end runs no plugin, so -fcs-profile-generate "
                 "gets Clang's own counters, which threads can lose; let the "
                 "linker run the back ends");
  else if (LacksPasses && Asked.ProfileUse &&
           !is_contained(Asked.PluginOptions, "tune=false"))
    printWarning("this LTO back end runs no plugin, so its code is not tuned; "
                 "let the linker run the back ends, or accept that with "
                 "-fplugin-arg-xpgo-tune=false");
  else if (Asked.SecondRound && Asked.Links && Asked.UsesLTO &&
           Asked.RefusesToOptimize)
    printWarning("-fcs-profile-generate counts nothing in a link at -O0; use "
                 "-O1 or higher");
}

/// glibc's start files for MIPS ask for an executable stack. The other linkers
/// grant it, but lld fails.
static void allowStackOfMIPS(const Invocation &Asked, Command &Added) {
  const Triple &For = Asked.For.Triple;
  if (Asked.Links && Asked.Linker == LinkerKind::LLD && For.isMIPS() &&
      For.isOSLinux() && For.isGNUEnvironment() &&
      none_of(Asked.LinkerOptions,
              [](StringRef Option) { return Option.ends_with("execstack"); }))
    Added.emplace_back("-Wl,-z,execstack");
}

void addLinkTimeOptions(const Installation &Install, const Invocation &Asked,
                        StringRef Profile, Command &Added) {
  if (!Asked.IsSilent)
    warnOfMissingPasses(Asked);
  allowStackOfMIPS(Asked, Added);
  sparePresumedCold(Asked, Added);
  if (!Asked.linksWithPasses())
    return;
  if (!Asked.UsesLTO)
    addProfiles(Asked, Profile, Added);
  addPasses(Install, Asked, Profile, Added);
}

} // namespace xpgo
