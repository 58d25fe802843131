//===- Exclusions.cpp - What to leave out of a profile --------------------===//

#include "Exclusions.h"
#include "Profile/FunctionNames.h"
#include "ReadableNames.h"

using namespace llvm;

namespace xpgo {

ExclusionOptions::ExclusionOptions(CommandLine &Line)
    : Binaries("exclude-binary", cl::value_desc("pattern"),
               cl::cat(Line.Category),
               cl::desc("Leave out the counts of a program or shared library")),
      Files("exclude-file", cl::value_desc("pattern"), cl::cat(Line.Category),
            cl::desc("Leave out the functions of a source file or folder")),
      Functions("exclude-function", cl::value_desc("pattern"),
                cl::cat(Line.Category), cl::desc("Leave out a function")) {}

Expected<Exclusions> ExclusionOptions::get() const {
  Exclusions Given{{Binaries.begin(), Binaries.end()},
                   {Files.begin(), Files.end()},
                   {Functions.begin(), Functions.end()}};
  if (Error Problem = Excluder::make(Given).takeError())
    return Problem;
  return Given;
}

Command flagsForExcluding(const Exclusions &Without) {
  // For any remark, Clang tracks lines but writes no debug information.
  return Without.Files.empty() ? Command() : Command{"-Rpass=^xpgo-none"};
}

Expected<Excluder> Excluder::make(const Exclusions &Without) {
  Excluder Made;
  if (Error Problem = joinErrors(
          Patterns::make("--exclude-binary", Without.Binaries)
              .moveInto(Made.Binaries),
          Patterns::make("--exclude-file", Without.Files).moveInto(Made.Files)))
    return Problem;
  Made.Functions = cantFail(Patterns::make(
      "--exclude-function", Without.Functions, Patterns::TakeLiterally));
  return Made;
}

/// Any name that a report, a debugger or llvm-profdata shows will do.
bool Excluder::hasFunction(StringRef ProfileName) {
  if (Functions.empty())
    return false;
  bool Found = Functions.match(ProfileName);
  StringRef Symbol = bareName(ProfileName);
  Found |= Functions.match(Symbol);
  if (!Symbol.starts_with("_Z"))
    return Found;
  Found |= Functions.match(fullName(ProfileName));
  Found |= Functions.match(shortName(ProfileName));
  std::string Qualified = qualifiedName(ProfileName);
  for (StringRef Rest = Qualified; !Rest.empty();
       Rest = Rest.split("::").second)
    Found |= Functions.match(Rest);
  return Found;
}

void Excluder::warnOfUnusedPatterns() const {
  Binaries.warnOfUnused(
      "matches no binary that is here and wrote one of the raw "
      "profiles; it must not have been built again since");
  Files.warnOfUnused("matches no source file of the profile");
  Functions.warnOfUnused("matches no function of the profile");
}

} // namespace xpgo
