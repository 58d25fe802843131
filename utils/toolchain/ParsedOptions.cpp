//===- ParsedOptions.cpp - A command line, as Clang sees it ---------------===//

#include "ParsedOptions.h"
#include "ClangOptions.h"
#include "clang/Driver/Driver.h"

using namespace llvm;
using namespace llvm::opt;

namespace xpgo {

static SmallVector<const char *> pointersTo(const Command &Words) {
  return to_vector(map_range(Words, std::mem_fn(&std::string::c_str)));
}

ParsedOptions::ParsedOptions(const Compiler &Clang, bool ForCXX,
                             const Command &Arguments)
    : Words(pointersTo(Arguments)) {
  IsCL = clang::driver::IsClangCL(clang::driver::getDriverMode("", Words));
  consumeError(clang::driver::expandResponseFiles(Words, IsCL, Strings));
  Given = parse(Words, IsCL ? CLOption : ClangOption);
  if (!LacksValue && needsClang(Clang))
    askClang(Clang.command(ForCXX));
}

InputArgList ParsedOptions::parse(ArrayRef<const char *> List, unsigned Kinds) {
  unsigned MissingIndex = 0;
  unsigned MissingCount = 0;
  InputArgList Parsed = getDriverOptTable().ParseArgs(
      List, MissingIndex, MissingCount, Visibility(Kinds));
  LacksValue |= MissingCount != 0;
  return Parsed;
}

Command ParsedOptions::spelling(const Arg &Flag) const {
  ArgStringList Rendered;
  // clang-cl does not take the options that its own stand for.
  (Flag.getAlias() ? *Flag.getAlias() : Flag).render(Given, Rendered);
  return {Rendered.begin(), Rendered.end()};
}

bool ParsedOptions::needsClang(const Compiler &Clang) const {
  return IsCL || Clang.About.addsOptions() ||
         Given.hasArg(OPT_config, OPT_config_user_dir_EQ,
                      OPT_config_system_dir_EQ, OPT_Xarch_host, OPT_Xarch__);
}

/// These differ from file to file, and change nothing about the other options.
/// Without them, one answer serves a whole build.
static bool staysOutOfQuestion(const Arg &Flag) {
  static constexpr ID Kinds[] = {OPT_INPUT,     OPT__DASH_DASH,
                                 OPT_x,         OPT_o,
                                 OPT_D,         OPT_U,
                                 OPT_I,         OPT_MF,
                                 OPT_MT,        OPT_MQ,
                                 OPT_MJ,        OPT_l,
                                 OPT_L,         OPT_Wl_COMMA,
                                 OPT_Xlinker,   OPT__HASH_HASH_HASH,
                                 OPT__SLASH_Fo, OPT__SLASH_Tc,
                                 OPT__SLASH_Tp, OPT__SLASH_link,
                                 OPT_Wp_COMMA,  OPT_frandom_seed_EQ};
  return any_of(Kinds, [&](ID Kind) { return Flag.getOption().matches(Kind); });
}

void ParsedOptions::askClang(Command Question) {
  Command Rest;
  for (const Arg *Flag : Given)
    append_range(staysOutOfQuestion(*Flag) ? Rest : Question, spelling(*Flag));
  std::optional<Command> Options =
      ClangPlan::forCompiling(std::move(Question), IsCL).Options;
  // As after --version, or a configuration file that is missing.
  if (!Options)
    return;
  Answer = std::move(*Options);
  append_range(Answer, Rest);
  Effective = parse(pointersTo(Answer), ClangOption | (IsCL ? CLOption : 0));
}

} // namespace xpgo
