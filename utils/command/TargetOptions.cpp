//===- TargetOptions.cpp - Choose the compiler and the target -------------===//
//
// The command replaces CC and CXX with scripts. What the user had in them, the
// compiler and its flags, goes into those scripts.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Invocation.h"
#include "Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {
namespace {

/// What CC or CXX holds.
struct Language {
  StringRef Variable;
  CompilerSetting Setting{};
  std::optional<Compiler> Named{};
};

} // namespace

TargetOptions::TargetOptions(CommandLine &Line)
    : Triple("target", cl::value_desc("triple"), cl::cat(Line.Category),
             cl::desc("The target, such as s390x-linux-gnu (default: this "
                      "machine)")),
      Sysroot("sysroot", cl::value_desc("folder"), cl::cat(Line.Category),
              cl::desc("The target's headers and libraries (default: "
                       "Debian's)")),
      Clang("clang", cl::value_desc("program"), cl::cat(Line.Category),
            cl::desc("The compiler (default: the one in CC, or on PATH)")),
      Line(Line) {}

/// \p Chosen is --clang, which outranks the variable's compiler.
static Expected<Language> readLanguage(bool ForCXX, StringRef Chosen) {
  Language Read{ForCXX ? "CXX" : "CC",
                CompilerSetting::fromEnvironment(ForCXX)};
  CompilerSetting &Setting = Read.Setting;
  if (Setting.Program.empty())
    return Read;
  // A cross compiler, even GCC, has its target in its name.
  Command Flags = ProgramName(Setting.Program).Flags;
  std::string &Program = Setting.Program;
  for (StringRef Flag : Setting.Flags) {
    if (Flag.consume_front(ClangPathOption))
      Program = Flag;
    else
      Flags.push_back(Flag.str());
  }
  Setting.Flags = std::move(Flags);
  if (!Chosen.empty())
    return Read;
  if (Error Problem = Compiler::find(Program).moveInto(Read.Named))
    return createStringError(Read.Variable + ": " +
                             toString(std::move(Problem)));
  // Such a wrapper hides its C library, which Clang would replace with glibc.
  if (sys::path::filename(Program).starts_with("musl-") &&
      !Read.Named->isClang())
    return createStringError(Read.Variable + " names '" + Program +
                             "', whose C library Clang would not use; unset "
                             "it, and give a musl --target and its --sysroot");
  return Read;
}

static void warnOfChanges(const Language &One, const Compiler &Clang) {
  if (One.Named && !One.Named->IsXpgo &&
      One.Named->About.Program != Clang.About.Program)
    printWarning(
        One.Variable + " names '" + One.Setting.Program + "', which " +
        (One.Named->isClang() ? "is not the Clang in CC" : "is not Clang") +
        "; its flags go to '" + Clang.Path + "' instead");
  if (!One.Setting.Launchers.empty())
    printNote(One.Variable + " starts with '" +
              join(One.Setting.Launchers, " ") +
              "', which is left out: each step compiles afresh, and here");
}

/// Hands the whole command to the build of xpgo for \p Clang, if that is
/// another one.
static Error runBuildFor(const Compiler &Clang, const CommandLine &Line) {
  Expected<Installation> Build = Line.Install.buildFor(Clang);
  if (!Build || Build->Prefix == Line.Install.Prefix)
    return Build.takeError();
  Command Again{Build->command(), splitWords(Line.Arguments.front()).back()};
  append_range(Again, drop_begin(Line.Arguments));
  become(Again);
  return createFileError(Again.front(), errnoAsErrorCode());
}

Expected<Invocation> TargetOptions::invocation(const Command &Flags) const {
  std::array<Language, 2> Languages;
  for (bool ForCXX : {false, true})
    if (Error Problem = readLanguage(ForCXX, Clang).moveInto(Languages[ForCXX]))
      return Problem;
  CompilerChoice Choice;
  if (!Clang.empty())
    Choice.Option = Clang;
  Choice.Settings = {Languages[0].Setting, Languages[1].Setting};
  Choice.OwnVersionOnPath = Line.Install.IsNamedWithVersion;
  Expected<Compiler> Chosen = Choice.find();
  if (!Chosen)
    return Chosen.takeError();
  if (Error Problem = runBuildFor(*Chosen, Line))
    return Problem;

  bool OnlyCXX = Languages[0].Setting.Program.empty() &&
                 !Languages[1].Setting.Program.empty();
  Command Main = Languages[OnlyCXX].Setting.Flags;
  append_range(Main, Flags);
  Invocation Asked = Invocation::parse(*Chosen, OnlyCXX, Main);
  Target &For = Asked.For;
  for (auto [One, Options] : zip(Languages, For.DriverOptions)) {
    warnOfChanges(One, *Chosen);
    bool IsSame =
        One.Named && One.Named->About.Program == Chosen->About.Program;
    Options = {(ClangPathOption + (IsSame ? *One.Named : *Chosen).Path).str()};
    // A variable that is not set gets the other's target, but not its -std=.
    if (One.Setting.Program.empty())
      append_range(Options,
                   concat<const std::string>(For.Flags, For.LinkerFlags));
    else
      append_range(Options,
                   concat<const std::string>(One.Setting.Flags, Flags));
  }
  return Asked;
}

Expected<Target> TargetOptions::target() const {
  Command Flags;
  if (!Triple.empty())
    Flags.push_back("--target=" + Triple);
  if (!Sysroot.empty())
    Flags.push_back("--sysroot=" + absolutePath(Sysroot));
  Expected<Invocation> Asked = invocation(Flags);
  if (!Asked)
    return Asked.takeError();
  if (Asked->For.Triple.getArch() == llvm::Triple::UnknownArch)
    return createStringError("unknown target '" +
                             Asked->For.Triple.getArchName() +
                             "'; give a triple such as powerpc64-linux-gnu");
  if (Error Problem = Asked->For.checkFlags())
    return Problem;
  return Asked->For;
}

} // namespace xpgo
