//===- Invocation.cpp - What a Clang command line asks for ----------------===//

#include "Invocation.h"
#include "ClangOptions.h"
#include "Options.h"
#include "ParsedOptions.h"
#include "clang/Driver/Types.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::opt;

namespace xpgo {

/// The last of \p On, unless \p Off comes after it.
template <typename... Ids>
static const Arg *enabled(const ArgList &Args, ID Off, Ids... On) {
  const Arg *Last = Args.getLastArg(Off, On...);
  return Last && !Last->getOption().matches(Off) ? Last : nullptr;
}

/// Nothing if there is no flag, and empty if it has no value.
static std::optional<std::string> valueOf(const Arg *Flag) {
  if (!Flag)
    return std::nullopt;
  return Flag->getNumValues() ? Flag->getValue() : "";
}

static void render(const ArgList &Args, const Arg &Flag, Command &Out) {
  ArgStringList Rendered;
  Flag.render(Args, Rendered);
  append_range(Out, Rendered);
}

static Target targetOf(const Compiler &Clang, const ParsedOptions &Parsed) {
  const ArgList &Args = Parsed.effective();
  Target For;
  For.Clang = Clang;
  For.Triple = Triple(Triple::normalize(
      Args.getLastArgValue(OPT_target, Parsed.IsCL ? "x86_64-pc-windows-msvc"
                                                   : Clang.About.Triple)));
  For.IsNamed = Args.hasArg(OPT_target);
  // Clang leaves these out of what it reports.
  for (const Arg *Flag :
       Parsed.given().filtered(OPT_config, OPT_config_user_dir_EQ,
                               OPT_config_system_dir_EQ, OPT_no_default_config))
    render(Parsed.given(), *Flag, For.Flags);
  for (const Arg *Flag : Args.filtered(
           OPT_target, OPT_m_Group, OPT_mlittle_endian, OPT_mbig_endian,
           OPT_fcf_protection_EQ, OPT_gcc_toolchain, OPT_gcc_install_dir_EQ,
           OPT_gcc_triple_EQ, OPT_isysroot, OPT_resource_dir, OPT_B,
           OPT_femulated_tls, OPT_fno_emulated_tls))
    if (!Flag->getOption().matches(OPT_masm_EQ)) // The runtime has assembly.
      render(Args, *Flag, For.Flags);
  StringRef Model = Args.getLastArgValue(OPT_mcmodel_EQ);
  For.RefusesPIC = (For.Triple.isAArch64() && Model == "large") ||
                   (For.Triple.isX86() && Model == "kernel") ||
                   Args.hasFlag(OPT_mno_abicalls, OPT_mabicalls, false);
  // Then the include paths are what stands for a sysroot.
  if ((Args.hasArg(OPT_nostdinc, OPT_nostdlibinc) || For.Triple.isMusl()) &&
      Args.hasArg(OPT_isystem))
    for (const Arg *Flag : Args.filtered(OPT_nostdlibinc, OPT_isystem))
      render(Args, *Flag, For.Flags);
  if (StringRef Sysroot = Args.getLastArgValue(OPT__sysroot_EQ);
      !Sysroot.empty()) {
    For.Sysroot = absolutePath(Sysroot);
    For.Flags.push_back("--sysroot=" + For.Sysroot);
  }
  for (const Arg *Flag :
       Args.filtered(OPT_fuse_ld_EQ, OPT_ld_path_EQ, OPT_rtlib_EQ))
    render(Args, *Flag, For.LinkerFlags);
  return For;
}

static std::optional<std::string>
sampledOutput(const ArgList &Args, ArrayRef<std::string> PluginOptions) {
  Regex StockSwitch("^--?(enable-)?sampled-instrumentation(=(1|true))?$");
  bool Samples = any_of(Args.getAllArgValues(OPT_mllvm), [&](StringRef Value) {
    return StockSwitch.match(Value);
  });
  for (StringRef Option : PluginOptions)
    if (Option.consume_front("counters="))
      Samples = Option == "sampled";
  std::optional<std::string> Folder =
      valueOf(enabled(Args, OPT_fno_profile_generate, OPT_fprofile_generate,
                      OPT_fprofile_generate_EQ));
  if (!Samples || !Folder)
    return std::nullopt;
  SmallString<128> Pattern(*Folder);
  sys::path::append(Pattern, "default_%m.profraw");
  return Args.hasArg(OPT_fprofile_continuous) ? continuousPattern(Pattern)
                                              : std::string(Pattern);
}

static void readProfileFlags(const ArgList &Args, Invocation &Asked) {
  Asked.SecondRound =
      valueOf(enabled(Args, OPT_fno_profile_generate, OPT_fcs_profile_generate,
                      OPT_fcs_profile_generate_EQ));
  Asked.FrontEndOutput = valueOf(enabled(Args, OPT_fno_profile_instr_generate,
                                         OPT_fprofile_instr_generate,
                                         OPT_fprofile_instr_generate_EQ));
  if (Asked.FrontEndOutput && Args.hasArg(OPT_fprofile_continuous))
    Asked.FrontEndOutput = continuousPattern(*Asked.FrontEndOutput);
  Asked.UpdatesAtomically =
      Args.getLastArgValue(OPT_fprofile_update_EQ).ends_with("atomic") ||
      (Args.hasArg(OPT_ffreestanding) && Asked.For.Triple.isOSLinux());
  Asked.MapsCoverage =
      enabled(Args, OPT_fno_coverage_mapping, OPT_fcoverage_mapping);
  Asked.MentionsCoverage =
      Args.hasArg(OPT_fcoverage_mapping, OPT_fno_coverage_mapping) ||
      is_contained(Args.getAllArgValues(OPT_Xclang), "-fcoverage-mapping");
  Asked.UsesFrontEndFlag =
      Args.hasArg(OPT_fprofile_instr_use, OPT_fprofile_instr_use_EQ);
  Asked.CountsColdFunctions =
      Args.hasArg(OPT_fprofile_generate_cold_function_coverage,
                  OPT_fprofile_generate_cold_function_coverage_EQ);
  Asked.Instruments =
      Asked.CountsColdFunctions || Asked.SecondRound || Asked.FrontEndOutput ||
      enabled(Args, OPT_fno_profile_generate, OPT_fprofile_generate,
              OPT_fprofile_generate_EQ) ||
      Args.hasArg(OPT_fcreate_profile);
  if (const Arg *Use =
          enabled(Args, OPT_fno_profile_instr_use, OPT_fprofile_use_EQ,
                  OPT_fprofile_instr_use, OPT_fprofile_instr_use_EQ))
    Asked.ProfileUse =
        Use->getNumValues() && *Use->getValue() ? Use->getValue() : ".";
  Asked.SampleUse = valueOf(
      enabled(Args, OPT_fno_profile_sample_use, OPT_fprofile_sample_use_EQ));
  Asked.Remapping = valueOf(Args.getLastArg(OPT_fprofile_remapping_file_EQ));
  Asked.ProfileLists = Args.getAllArgValues(OPT_fprofile_list_EQ);
  Asked.UsesGcov = Asked.For.Triple.isOSLinux() &&
                   (Args.hasArg(OPT_coverage) ||
                    enabled(Args, OPT_fno_profile_arcs, OPT_fprofile_arcs));
  for (StringRef Value : Args.getAllArgValues(OPT_Xclang))
    Asked.PassesProfileFlag |= Value.starts_with("-fprofile-instrument");
  for (StringRef Value : Args.getAllArgValues(OPT_fplugin_arg))
    if (Value.consume_front("xpgo-")) {
      Asked.PluginOptions.push_back(Value.str());
      Asked.ChecksABI |= Value.starts_with("check-abi");
    }
  Asked.SampledOutput = sampledOutput(Args, Asked.PluginOptions);
}

static void readRemarkFilters(const ArgList &Args, Invocation &Asked) {
  for (ID Option :
       {OPT_Rpass_EQ, OPT_Rpass_missed_EQ, OPT_foptimization_record_passes_EQ})
    if (const Arg *Flag = Args.getLastArg(Option))
      Asked.RemarkFilters.emplace_back(Flag->getSpelling(), Flag->getValue());
}

/// A vendor's Clang has a default of its own, and `ld` may be a link.
static void findLinker(Invocation &Asked) {
  Command Link = Asked.For.link();
  if (Link.empty())
    return;
  std::string Real = realPath(Link.front());
  for (const std::string &Path : {Link.front(), Real})
    for (auto [Name, Kind] : {std::pair{"lld", LinkerKind::LLD},
                              {"gold", LinkerKind::Gold},
                              {"mold", LinkerKind::Mold}})
      if (sys::path::filename(Path).contains(Name))
        Asked.Linker = Kind;
  Asked.LLDMatchesClang =
      Asked.For.Triple.isOSBinFormatELF() &&
      (sys::fs::equivalent(Real, Asked.For.Clang.tool("ld.lld")) ||
       sys::fs::equivalent(Real, XPGO_LLD));
}

static void readLinkFlags(const ArgList &Args, Invocation &Asked) {
  Asked.IsShared = Args.hasArg(OPT_shared);
  Asked.UsesLTO = enabled(Args, OPT_fno_lto, OPT_flto_EQ);
  Asked.DecidesOnLTO = Args.hasArg(OPT_fno_lto, OPT_flto_EQ);
  Asked.IsLTOBackEnd = Args.hasArg(OPT_fthinlto_index_EQ);
  Asked.NeedsOwnBackEnd =
      Asked.IsLTOBackEnd || Asked.UsesGcov ||
      Args.hasArg(OPT_emit_llvm, OPT_save_temps_EQ, OPT_fno_integrated_as,
                  OPT_femulated_tls, OPT_ffreestanding, OPT_fsanitize_EQ,
                  OPT_fembed_bitcode_EQ, OPT_gsplit_dwarf, OPT_gsplit_dwarf_EQ,
                  OPT_mllvm, OPT__HASH_HASH_HASH);
  Asked.Libraries = Args.getAllArgValues(OPT_l);
  Asked.LibraryFolders = Args.getAllArgValues(OPT_L);
  for (const Arg *Flag : Args.filtered(OPT_Wl_COMMA, OPT_Xlinker))
    append_range(Asked.LinkerOptions, Flag->getValues());
  for (const Arg *Flag : Args.filtered(OPT_T, OPT_z))
    render(Args, *Flag, Asked.LinkerOptions);
}

static unsigned levelOf(const Arg *Flag) {
  if (!Flag || Flag->getOption().matches(OPT_O0))
    return 0;
  if (!Flag->getOption().matches(OPT_O))
    return 3; // -O4 and -Ofast
  StringRef Value = Flag->getValue();
  if (is_contained({"1", "g"}, Value))
    return 1;
  return is_contained({"2", "s", "z"}, Value) ? 2 : 3;
}

static void readPhases(const ParsedOptions &Parsed, Invocation &Asked) {
  namespace types = clang::driver::types;
  const ArgList &Args = Parsed.effective();
  // A configuration file's libraries do not make a command link.
  bool HasLinkerInput = Parsed.given().hasArg(OPT_l, OPT_Wl_COMMA, OPT_Xlinker);
  bool HasOtherInput = false;
  types::ID Forced = types::TY_Nothing;
  for (const Arg *Flag : Args.filtered(OPT_x, OPT_INPUT, OPT__DASH_DASH,
                                       OPT__SLASH_Tc, OPT__SLASH_Tp)) {
    if (Flag->getOption().matches(OPT_x)) {
      Forced = types::lookupTypeForTypeSpecifier(Flag->getValue());
      continue;
    }
    for (StringRef Input : Flag->getValues()) {
      types::ID Type =
          Forced != types::TY_Nothing
              ? Forced
              : types::lookupTypeForExtension(Input.rsplit('.').second);
      bool IsSource = types::isAcceptedByClang(Type) || Input == "-";
      bool IsHeader =
          Type != types::TY_INVALID && types::onlyPrecompileType(Type);
      if (IsSource)
        Asked.Sources.push_back(Input.str());
      else
        Asked.Objects.push_back(Input.str());
      Asked.GeneratesCode |= IsSource && !IsHeader;
      Asked.CompilesIR |= types::isLLVMIR(Type);
      HasLinkerInput |= !IsHeader;
      HasOtherInput |= !IsSource || IsHeader || Type == types::TY_Asm;
    }
  }
  bool StopsEarly =
      Args.hasArg(OPT_E, OPT_M, OPT_MM, OPT_fsyntax_only, OPT__precompile,
                  OPT_emit_ast, OPT__analyze, OPT_module_file_info) ||
      Args.getLastArgValue(OPT_driver_mode) == "cpp";
  Asked.Output = Args.getLastArgValue(OPT_o);
  Asked.Compiles = !Asked.Sources.empty();
  Asked.GeneratesCode &= !StopsEarly;
  const Arg *Level = Args.getLastArg(OPT_O_Group);
  Asked.RefusesToOptimize = Level && Level->getOption().matches(OPT_O0);
  Asked.Level = levelOf(Level);
  Asked.WritesObjects = Asked.GeneratesCode && !HasOtherInput &&
                        Args.hasArg(OPT_c) && !Args.hasArg(OPT_S);
  Asked.Optimizes = Level && !Asked.RefusesToOptimize;
  Asked.WritesLineMarkers =
      Args.hasArg(OPT_E) && !Args.hasArg(OPT_P, OPT_M, OPT_MM, OPT_dM);
  Asked.Links = HasLinkerInput && !StopsEarly &&
                !Args.hasArg(OPT_c, OPT_S, OPT_r, OPT_emit_static_lib);
  Asked.LinksRuntime =
      Asked.Links && Asked.Instruments && !Args.hasArg(OPT_noprofilelib);
  Asked.UsesLibCHeaders =
      !Args.hasArg(OPT_ffreestanding) &&
      (!Args.hasArg(OPT_nostdinc, OPT_nostdlibinc) || Args.hasArg(OPT_isystem));
  Asked.LinksLibC = !Args.hasArg(OPT_nostdlib, OPT_nodefaultlibs, OPT_nolibc);
  Asked.NamesLibC = is_contained(Args.getAllArgValues(OPT_l), "c");
  Asked.LinksStatically = Args.hasArg(OPT_static, OPT_static_pie);
  Asked.IsSilent = Args.hasArg(OPT_w);
}

/// Nothing after `--` is an option, yet the runtime must follow those inputs.
static void makeRoomForOptions(const ParsedOptions &Parsed, Invocation &Asked) {
  auto Ends = Parsed.given().filtered(OPT__DASH_DASH, OPT__SLASH_link);
  if (Ends.empty())
    return;
  const Arg &End = **Ends.begin();
  Asked.Options.clear();
  append_range(Asked.Options, Parsed.words().take_front(End.getIndex()));
  if (Parsed.IsCL)
    return append_range(Asked.LastOptions,
                        Parsed.words().drop_front(End.getIndex()));
  for (StringRef Input : End.getValues())
    Asked.Options.push_back(
        (Input.starts_with("-") && Input != "-" ? "./" : "") + Input.str());
}

Invocation Invocation::parse(const Compiler &Clang, bool ForCXX,
                             const Command &Arguments) {
  ParsedOptions Parsed(Clang, ForCXX, Arguments);
  const ArgList &Args = Parsed.effective();
  Invocation Asked;
  Asked.Options = Arguments;
  makeRoomForOptions(Parsed, Asked);
  Asked.IsCL = Parsed.IsCL;
  Asked.LacksValue = Parsed.LacksValue;
  Asked.Unknown = Parsed.given().getAllArgValues(OPT_UNKNOWN);
  Asked.HasInputs = Args.hasArg(OPT_INPUT, OPT__DASH_DASH);
  Asked.For = targetOf(Clang, Parsed);
  readProfileFlags(Args, Asked);
  readRemarkFilters(Args, Asked);
  readPhases(Parsed, Asked);
  readLinkFlags(Args, Asked);
  if (Asked.Links && Asked.hasProfileFlag() && !Asked.IsCL)
    findLinker(Asked);
  return Asked;
}

std::string Invocation::outputFor(StringRef Source) const {
  if (!Output.empty())
    return absolutePath(Output);
  return absolutePath(Links ? "a.out" : (sys::path::stem(Source) + ".o").str());
}

} // namespace xpgo
