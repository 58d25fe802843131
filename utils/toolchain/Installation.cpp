//===- Installation.cpp - Where xpgo's parts are --------------------------===//
//
// A plugin serves one version of Clang, so each version has a build of its own:
// build/ or build-N/ in a checkout, and PREFIX/lib/xpgo-N/ once installed. Each
// has a bin/xpgo-clang-N, by which the others find it.
//
//===----------------------------------------------------------------------===//

#include "Installation.h"
#include "Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using sys::path::parent_path;

namespace xpgo {

Installation::Installation(const char *Argv0)
    : Installation(holding(sys::fs::getMainExecutable(Argv0, nullptr))) {
  IsNamedWithVersion = ProgramName(Argv0).HasOwnVersion;
}

Installation Installation::holding(StringRef Program) {
  Installation Found;
  Found.Prefix = parent_path(parent_path(Program));
  return Found;
}

std::vector<Installation> Installation::buildsFor(unsigned Major) const {
  std::vector<Installation> Builds;
  if (Major == LLVM_VERSION_MAJOR)
    Builds.push_back(*this);
  std::string Suffix = "-" + utostr(Major);
  std::string Driver = "xpgo-clang" + Suffix;
  auto Add = [&](const Twine &Path) {
    if (sys::fs::can_execute(Path))
      Builds.push_back(holding(realPath(Path.str())));
  };
  for (const std::string &Folder :
       Command{"xpgo" + Suffix, "build" + Suffix, "build"})
    Add(parent_path(Prefix) + "/" + Folder + "/bin/" + Driver);
  if (ErrorOr<std::string> OnPath = sys::findProgramByName(Driver))
    Add(*OnPath);
  return Builds;
}

/// Two builds of one version of Clang can differ, as in how they link LLVM.
static Error checkLoads(const Compiler &Clang, const std::string &Plugin) {
  CacheKey Key;
  Key.addStatusOf(Clang.About.Program);
  Key.addStatusOf(Plugin);
  std::string Name = Key.name();
  if (recall(Name))
    return Error::success();
  Outcome Trial = runQuietly({Clang.About.Program, "-cc1", "-load", Plugin,
                              "-fsyntax-only", "-x", "c", "/dev/null"});
  if (!Trial.succeeded())
    return createStringError("'" + Clang.Path + "' cannot load '" + Plugin +
                             "':\n" + Trial.Output);
  remember(Name, "loads");
  return Error::success();
}

std::string Installation::commandToBuildFor(const Compiler &Clang) const {
  auto Quote = [](StringRef Path) {
    std::string Word;
    raw_string_ostream Out(Word);
    sys::printArg(Out, Path, /*Quote=*/false);
    return Word;
  };
  std::string Script = parent_path(Prefix).str() + "/utils/add-clang";
  if (sys::fs::exists(Script))
    return "'" + Quote(Script) + " " + Quote(Clang.Path) + "'";
  StringRef Root = parent_path(parent_path(Prefix));
  // /usr is the package manager's.
  return "'utils/add-clang " + Quote(Clang.Path) + " " +
         Quote(Root == "/usr" ? "/usr/local" : Root) + "' in xpgo's sources";
}

Expected<Installation> Installation::buildFor(const Compiler &Clang) const {
  unsigned Major = Clang.About.Major;
  if (Major == LLVM_VERSION_MAJOR && Clang.isOriginal())
    return *this;
  std::string Lack = "xpgo has no build for Clang " + utostr(Major) + " ('" +
                     Clang.Path + "')";
  std::string OwnClang = "CC=" XPGO_CLANG;
  if (Major < OldestClang || Major > NewestClang)
    return createStringError(Lack + ", and can be built only for " +
                             Twine(OldestClang) + " to " + Twine(NewestClang) +
                             "; choose another Clang, as with " + OwnClang);
  std::optional<std::string> Refusal;
  for (const Installation &Build : buildsFor(Major)) {
    Error Problem = checkLoads(Clang, Build.plugin());
    if (!Problem)
      return Build;
    Refusal = toString(std::move(Problem));
  }
  return createStringError(Lack + "; to make one, run " +
                           commandToBuildFor(Clang) + ", or else set " +
                           OwnClang + (Refusal ? "\n" + *Refusal : ""));
}

} // namespace xpgo
