//===- WholeProgram.cpp - Add LTO to a build that does not ask for it -----===//
//
// The build knows nothing of LTO, so all that it makes must also work without.
// A compile writes machine code and hidden bitcode. A link goes in steps:
//
// 1. Link the machine code, as the build asked.
// 2. Link again with ThinLTO, from the bitcode of each object that has some.
// 3. Keep that if it exports the same symbols and lacks none. Otherwise link
//    plainly, with a note.
//
//===----------------------------------------------------------------------===//

#include "WholeProgram.h"
#include "DynamicSymbols.h"
#include "InlineAssembly.h"
#include "Messages.h"
#include "utils/linker/HiddenBitcode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace xpgo {

static Command commandWith(Command Driver, const Invocation &Asked,
                           const Command &More) {
  append_range(Driver, concat<const std::string>(Asked.Options, More,
                                                 Asked.TrailingInputs));
  return Driver;
}

/// Quietly at first, so that the caller's second attempt repeats no message.
static bool compile(const Command &Driver, const Invocation &Asked) {
  Outcome Result = runQuietly(
      commandWith(Driver, Asked, {"-flto=thin", "-ffat-lto-objects"}));
  if (!Result.succeeded())
    return false;
  for (StringRef Source : Asked.Sources)
    if (errorToBool(hideBitcode(Asked.outputFor(Source), assemblyNamesSymbol)))
      return false;
  if (!Result.Output.empty())
    errs() << Result.Output << '\n';
  return true;
}

/// These act on references between objects, or on objects by name, and LTO
/// changes both.
static std::optional<std::string> optionAgainstLTO(const Invocation &Asked) {
  Regex Against("^(--?(wrap|defsym|script)(=|$)|-T($|[^tdb]|.*[./]))");
  for (const std::string &Option : Asked.LinkerOptions)
    if (Against.match(Option))
      return Option;
  return std::nullopt;
}

static StringRef firstComplaint(StringRef Output) {
  for (StringRef Line : split(Output, '\n'))
    if (Line.contains("error") || Line.contains("undefined") ||
        Line.contains("multiple"))
      return Line;
  return Output.split('\n').first;
}

static Command optionsForLTO(const Installation &Install,
                             const Invocation &Asked) {
  Command More{"-flto=thin"};
  // Only objects that were compiled at -O2 or higher have bitcode.
  if (Asked.Level < 2)
    More.emplace_back("-O2");
  // mold offers no ELF object to a plugin, and another version of lld cannot
  // load one.
  if (Asked.Linker == LinkerKind::LLD || Asked.Linker == LinkerKind::Mold)
    append_range(More,
                 Command{"-fuse-ld=lld", "--ld-path=" XPGO_LLD, "-Xlinker",
                         "-mllvm=-load=" + Install.linkerPlugin(),
                         "-Wl,-mllvm=-xpgo-reveal-bitcode,--fat-lto-objects"});
  return More;
}

/// \p Plain is what the first link made.
static Error linkAgain(const Command &WithLTO, StringRef Output,
                       const DynamicSymbols &Plain) {
  if (Outcome Result = runQuietly(WithLTO); !Result.succeeded())
    return createStringError("the link failed with LTO (" +
                             firstComplaint(Result.Output) + ")");
  Expected<DynamicSymbols> Whole = DynamicSymbols::read(Output);
  return Whole ? Whole->checkReplaces(Plain) : Whole.takeError();
}

static int link(const Installation &Install, const Command &Driver,
                const Invocation &Asked) {
  // Its sources become fat objects like any other, which the linker is not
  // told. Plain ones would warn that a second round, counted after LTO, does
  // not fit.
  Command AsAsked =
      commandWith(Driver, Asked,
                  Asked.Compiles ? Command{"-Xclang", "-flto=thin", "-Xclang",
                                           "-ffat-lto-objects"}
                                 : Command{});
  if (int Status = run(AsAsked))
    return Status;
  std::string Output = Asked.outputFor("");
  // A link may write nothing, or no ELF file.
  auto Plain = expectedToOptional(DynamicSymbols::read(Output));
  if (!Plain)
    return 0;
  std::optional<std::string> Option = optionAgainstLTO(Asked);
  Error Obstacle =
      Option
          ? createStringError("LTO could change what the linker's option '" +
                              *Option + "' does")
          : linkAgain(commandWith(Driver, Asked, optionsForLTO(Install, Asked)),
                      Output, *Plain);
  if (!Obstacle)
    return 0;
  printNote("'" + Output + "' is optimised file by file, not as a whole: " +
            toString(std::move(Obstacle)));
  return Option ? 0 : run(AsAsked);
}

static bool suitsLTO(const Invocation &Asked) {
  // A second attempt could not read the one or take back the other.
  bool UsesStreams = is_contained(Asked.Sources, "-") || Asked.Output == "-" ||
                     StringRef(Asked.Output).starts_with("/dev/");
  // Its objects would not pass through assemblyNamesSymbol(). Only a program's
  // link fails if one needed to.
  if (Asked.Compiles && Asked.Links && Asked.IsShared)
    return false;
  return Asked.For.Triple.isOSLinux() && Asked.HasInputs &&
         !Asked.DecidesOnLTO && !Asked.NeedsOwnBackEnd && !UsesStreams &&
         (!Asked.Compiles || Asked.Level >= 2);
}

std::optional<int> buildWithLTO(const Installation &Install,
                                const Command &Driver,
                                const Invocation &Asked) {
  if (!suitsLTO(Asked))
    return std::nullopt;
  if (Asked.Links)
    return link(Install, Driver, Asked);
  if (Asked.WritesObjects && compile(Driver, Asked))
    return 0;
  return std::nullopt;
}

void addHotOrdering(const Invocation &Asked, Command &Added) {
  // GNU ld and gold gather the .text.hot sections without being asked.
  if (Asked.Links && Asked.For.Triple.isOSLinux() && !optionAgainstLTO(Asked) &&
      (Asked.Linker == LinkerKind::LLD || Asked.Linker == LinkerKind::Mold))
    Added.emplace_back("-Wl,-z,keep-text-section-prefix");
}

} // namespace xpgo
