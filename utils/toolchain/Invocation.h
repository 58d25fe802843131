//===- Invocation.h - What a Clang command line asks for ------------------===//

#ifndef XPGO_UTILS_INVOCATION_H
#define XPGO_UTILS_INVOCATION_H

#include "Target.h"
#include <optional>

namespace xpgo {

/// The driver's own option, which adds LTO to -fprofile-use where it is safe.
inline constexpr llvm::StringLiteral WholeProgramOption =
    "--xpgo-whole-program";

struct Invocation {
  /// \p Arguments do not include the program. Mistakes are left to Clang.
  static Invocation parse(const Compiler &Clang, bool ForCXX,
                          const Command &Arguments);

  bool hasProfileFlag() const {
    return Instruments || ProfileUse || SampleUse || PassesProfileFlag ||
           ChecksABI || UsesGcov;
  }

  /// Whether the linker loads xpgo's passes. lld optimises any bitcode that it
  /// is given, with or without -flto.
  bool linksWithPasses() const { return Links && (UsesLTO || LLDMatchesClang); }

  /// The absolute path of the file that \p Source is compiled or linked into.
  std::string outputFor(llvm::StringRef Source) const;

  Target For;
  bool Instruments = false;
  std::optional<std::string> ProfileUse; ///< -fprofile-use, -fprofile-instr-use
  std::optional<std::string> SampleUse;  ///< -fprofile-sample-use
  std::optional<std::string> Remapping;  ///< -fprofile-remapping-file
  /// The folder of -fcs-profile-generate, and the file of
  /// -fprofile-instr-generate. Empty if the flag names none.
  std::optional<std::string> SecondRound;
  std::optional<std::string> FrontEndOutput;
  /// The pattern of -fprofile-generate, if its counters are to be sampled.
  std::optional<std::string> SampledOutput;
  std::vector<std::string> ProfileLists; ///< -fprofile-list
  bool UpdatesAtomically = false;        ///< Or -ffreestanding does.
  bool PassesProfileFlag = false;        ///< -Xclang -fprofile-instrument...
  bool ChecksABI = false;                ///< -fplugin-arg-xpgo-check-abi
  bool MapsCoverage = false;             ///< -fcoverage-mapping
  /// Either form of that flag, even after -Xclang.
  bool MentionsCoverage = false;
  bool UsesFrontEndFlag = false; ///< ProfileUse is from -fprofile-instr-use.
  bool CountsColdFunctions =
      false;             ///< -fprofile-generate-cold-function-coverage
  bool UsesGcov = false; ///< --coverage, -fprofile-arcs
  std::vector<std::string> PluginOptions; ///< -fplugin-arg-xpgo-
  /// Options such as -Rpass=, and their patterns.
  std::vector<std::pair<std::string, std::string>> RemarkFilters;

  bool IsCL = false;                ///< The options are clang-cl's.
  bool LacksValue = false;          ///< The last option needs one.
  std::vector<std::string> Unknown; ///< Options that Clang would refuse.
  bool HasInputs = false;
  std::vector<std::string> Sources; ///< The inputs that Clang compiles.
  std::vector<std::string> Objects; ///< The other inputs.
  std::string Output;               ///< Empty without -o.
  bool Compiles = false;
  bool CompilesIR = false;
  bool GeneratesCode = false;     ///< From at least one of the sources.
  bool WritesObjects = false;     ///< One for each input, and all from sources.
  unsigned Level = 0;             ///< Of -O. It is 2 for -Os and -Oz.
  bool Optimizes = false;         ///< Above -O0.
  bool RefusesToOptimize = false; ///< -O0. A link with no -O optimises.
  bool WritesLineMarkers = false; ///< -E, without -P
  bool Links = false;             ///< A program or a shared library.
  bool LinksRuntime = false;
  bool UsesLibCHeaders = false;
  bool LinksLibC = false;
  bool NamesLibC = false; ///< -lc, as libtool gives with -nostdlib.
  bool LinksStatically = false;
  bool IsShared = false; ///< -shared
  bool UsesLTO = false;
  bool IsLTOBackEnd = false; ///< -fthinlto-index
  bool DecidesOnLTO = false; ///< -flto or -fno-lto
  /// Some option needs the compiler's own code generator, not the linker's.
  bool NeedsOwnBackEnd = false;
  LinkerKind Linker = LinkerKind::GNU;     ///< Known only with a profile flag.
  std::vector<std::string> Libraries;      ///< -l
  std::vector<std::string> LibraryFolders; ///< -L
  std::vector<std::string> LinkerOptions;  ///< -Wl, -Xlinker, -T and -z
  bool LLDMatchesClang = false; ///< Another version cannot load the passes.
  bool IsSilent = false;        ///< -w

  /// The arguments. Later options win, so the driver's own go between the two.
  /// Only clang-cl has any that must stay last.
  Command Options;
  Command LastOptions;
};

} // namespace xpgo

#endif
