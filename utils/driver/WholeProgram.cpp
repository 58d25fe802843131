//===- WholeProgram.cpp - Add LTO to a build that does not ask for it -----===//
//
// The build knows nothing of LTO, so all that it makes must also work without.
// A compile writes machine code and hidden bitcode. A link goes in steps:
//
// 1. Link the machine code, as the build asked.
// 2. Link again with ThinLTO, from the bitcode of each object that has some.
// 3. Keep that if it exports the same symbols, lacks none, and runs static
//    constructors in the same order. Otherwise link plainly, with a note.
//
//===----------------------------------------------------------------------===//

#include "WholeProgram.h"
#include "Cache.h"
#include "ConstructorOrder.h"
#include "DynamicSymbols.h"
#include "InlineAssembly.h"
#include "Messages.h"
#include "ScratchFolder.h"
#include "utils/linker/HiddenBitcode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace xpgo {

static Command commandWith(Command Driver, const Invocation &Asked,
                           const Command &More) {
  append_range(Driver, concat<const std::string>(Asked.Options, More));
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
  // load one. Not every Clang comes with a plugin for the other linkers.
  const Compiler &Clang = Asked.For.Clang;
  bool UsesLLD = Asked.Linker == LinkerKind::LLD ||
                 Asked.Linker == LinkerKind::Mold ||
                 !sys::fs::exists(Clang.goldPlugin());
  if (UsesLLD)
    append_range(More,
                 Command{"-fuse-ld=lld", "--ld-path=" + Clang.tool("ld.lld"),
                         "-Xlinker", "-mllvm=-load=" + Install.linkerPlugin(),
                         "-Wl,-mllvm=-xpgo-reveal-bitcode,--fat-lto-objects"});
  // Programs that share a static library then share most of its optimisation.
  if (auto Cache = expectedToOptional(cacheFolder("thinlto"))) {
    std::string Prefix = UsesLLD ? "--thinlto-" : "--plugin-opt=";
    append_range(More,
                 Command{"-Xlinker", Prefix + "cache-dir=" + *Cache, "-Xlinker",
                         Prefix + "cache-policy=cache_size_bytes=2g"});
  }
  return More;
}

static Command withMap(Command Options, const std::string &Map) {
  append_range(Options, Command{"-Xlinker", "-Map=" + Map});
  return Options;
}

/// \p Plain and \p PlainMap are from the first link.
static Error linkAgain(const Installation &Install, const Command &Driver,
                       const Invocation &Asked, const DynamicSymbols &Plain,
                       const std::string &PlainMap) {
  if (std::optional<std::string> Option = optionAgainstLTO(Asked))
    return createStringError("LTO could change what the linker's option '" +
                             *Option + "' does");
  std::string Map = PlainMap + ".lto";
  if (Outcome Result = runQuietly(commandWith(
          Driver, Asked, withMap(optionsForLTO(Install, Asked), Map)));
      !Result.succeeded())
    return createStringError("the link failed with LTO (" +
                             firstComplaint(Result.Output) + ")");
  Expected<DynamicSymbols> Whole = DynamicSymbols::read(Asked.outputFor(""));
  if (Error Problem = Whole ? Whole->checkReplaces(Plain) : Whole.takeError())
    return Problem;
  return checkConstructorOrder(PlainMap, Map);
}

/// A link writes one map, so the build's own takes another.
static bool asksForMap(const Invocation &Asked) {
  Regex Map("^(-M$|--?(Map|print-map|cref))");
  return any_of(Asked.LinkerOptions,
                [&](StringRef Option) { return Map.match(Option); });
}

static int link(const Installation &Install, const Command &Driver,
                const Invocation &Asked, const std::string &Scratch) {
  // Its sources become fat objects like any other, which the linker is not
  // told. Plain ones would warn that a second round, counted after LTO, does
  // not fit.
  Command Plainly;
  if (Asked.Compiles)
    Plainly = {"-Xclang", "-flto=thin", "-Xclang", "-ffat-lto-objects"};
  std::string PlainMap = Scratch + "/map";
  if (int Status = run(commandWith(Driver, Asked, withMap(Plainly, PlainMap))))
    return Status;
  std::string Output = Asked.outputFor("");
  Command Chosen = Plainly;
  // A link may write nothing, or no ELF file.
  if (auto Plain = expectedToOptional(DynamicSymbols::read(Output))) {
    if (Error Obstacle = linkAgain(Install, Driver, Asked, *Plain, PlainMap)) {
      printNote("'" + Output + "' is optimised file by file, not as a whole: " +
                toString(std::move(Obstacle)));
      return run(commandWith(Driver, Asked, Plainly));
    }
    Chosen = optionsForLTO(Install, Asked);
  }
  return asksForMap(Asked) ? run(commandWith(Driver, Asked, Chosen)) : 0;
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
    return withScratchFolder([&](const std::string &Scratch) {
      return link(Install, Driver, Asked, Scratch);
    });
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
