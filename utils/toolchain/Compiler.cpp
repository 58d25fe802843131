//===- Compiler.cpp - The user's Clang ------------------------------------===//

#include "Compiler.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace xpgo {

static std::string ownSuffix() { return "-" + utostr(LLVM_VERSION_MAJOR); }

ProgramName::ProgramName(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  ForCXX = Name.contains("++");
  HasOwnVersion = Name.ends_with(ownSuffix());
  auto [Before, After] = Name.split("xpgo-");
  clang::driver::ParsedClangName Parts =
      clang::driver::ToolChain::getTargetAndModeFromProgramName(
          (Before + After).str());
  if (Triple(Parts.TargetPrefix).getArch() != Triple::UnknownArch)
    Flags.push_back("--target=" + Parts.TargetPrefix);
  if (Parts.DriverMode && !ForCXX)
    Flags.emplace_back(Parts.DriverMode);
}

CompilerSetting CompilerSetting::fromEnvironment(bool ForCXX) {
  std::string Text = sys::Process::GetEnv(ForCXX ? "CXX" : "CC").value_or("");
  // CMake takes a path with spaces without quotes.
  Command Words = sys::fs::can_execute(Text) ? Command{Text} : splitWords(Text);
  auto Flags = find_if(Words, [](StringRef Word) {
    return Word.starts_with("-") || Word.starts_with("@");
  });
  if (Flags == Words.begin())
    return {};
  return {{Words.begin(), Flags - 1}, Flags[-1], {Flags, Words.end()}};
}

static std::string realName(StringRef Path) {
  return sys::path::filename(realPath(Path)).str();
}

/// These put links with compilers' names on PATH. They would hide from the
/// driver what Clang does, so they belong in front of the driver.
static bool isLauncher(StringRef Path) {
  return is_contained({"ccache", "sccache", "distcc", "icecc"}, realName(Path));
}

/// The programs with one of \p Names, in the order of PATH.
static std::vector<std::string> searchPath(ArrayRef<std::string> Names) {
  std::string Folders = sys::Process::GetEnv("PATH").value_or("");
  std::vector<std::string> Found;
  for (StringRef Folder : split(Folders, ':'))
    for (StringRef Name : Names)
      if (std::string Path = (Folder + "/" + Name).str();
          !Folder.empty() && sys::fs::can_execute(Path) && !isLauncher(Path))
        Found.push_back(Path);
  return Found;
}

static Compiler examine(StringRef Path) {
  Compiler Found;
  Found.Path = absolutePath(Path);
  Found.IsXpgo = realName(Path) == "xpgo-clang";
  if (!Found.IsXpgo)
    Found.About = ClangPlan::forCompiling({Found.Path, "-c"});
  return Found;
}

Expected<Compiler> Compiler::find(StringRef Name) {
  if (Name.contains('/') && sys::fs::can_execute(Name) && !isLauncher(Name))
    return examine(Name);
  if (!Name.contains('/') || isLauncher(Name))
    for (StringRef Path : searchPath(sys::path::filename(Name).str()))
      return examine(Path);
  return createStringError("cannot find the compiler '" + Name +
                           "'; give its path, or put it on PATH");
}

Expected<Compiler> Compiler::findClang(StringRef Name) {
  Expected<Compiler> Found = find(Name);
  if (Found && !Found->isClang())
    return createStringError("'" + Name + "' is not a working Clang");
  return Found;
}

/// The first Clang that the user has put on PATH, or else the one that this
/// build of xpgo was made with.
static Expected<Compiler> findDefaultClang(bool OnlyOwnVersion) {
  std::string OwnName = "clang" + ownSuffix();
  bool HasOriginal = sys::fs::can_execute(XPGO_CLANG);
  for (StringRef Path : searchPath({OwnName, "clang"})) {
    // What the system has installed is no choice of the user's.
    bool IsSystems =
        is_contained({"/usr/bin", "/bin"}, sys::path::parent_path(Path));
    if (IsSystems && HasOriginal) {
      if (sys::fs::equivalent(Path, XPGO_CLANG))
        return examine(Path);
      break;
    }
    Compiler Found = examine(Path);
    if (Found.About.Major == LLVM_VERSION_MAJOR ||
        (Found.About.Major >= OldestClang && !OnlyOwnVersion))
      return Found;
  }
  if (HasOriginal)
    return Compiler::findClang(XPGO_CLANG);
  return createStringError("cannot find Clang " + Twine(LLVM_VERSION_MAJOR) +
                           " on PATH or at '" XPGO_CLANG "'; name it in CC, "
                           "or install it with 'apt install " +
                           OwnName + "'");
}

CompilerChoice CompilerChoice::forDriver(const ProgramName &Name) {
  CompilerChoice Choice;
  Choice.Settings = {CompilerSetting::fromEnvironment(Name.ForCXX),
                     CompilerSetting::fromEnvironment(!Name.ForCXX)};
  Choice.OwnVersionInSettings = Choice.OwnVersionOnPath = Name.HasOwnVersion;
  return Choice;
}

Expected<Compiler> CompilerChoice::find(Command *Flags) const {
  if (Option)
    return Compiler::findClang(*Option);
  for (const CompilerSetting &Setting : Settings) {
    if (Setting.Program.empty())
      continue;
    Expected<Compiler> Found = Compiler::find(Setting.Program);
    if (!Found && !OwnVersionInSettings &&
        sys::path::filename(Setting.Program).starts_with("clang"))
      return Found;
    // A build that uses the driver often has it in CC too, or has a CC for
    // other work. So only a Clang counts.
    if (errorToBool(Found.takeError()) || !Found->isClang() ||
        (OwnVersionInSettings && Found->About.Major != LLVM_VERSION_MAJOR))
      continue;
    // The other language's flags may not suit this one.
    if (Flags && &Setting == &Settings.front())
      *Flags = Setting.Flags;
    return Found;
  }
  return findDefaultClang(OwnVersionOnPath);
}

bool Compiler::isOriginal() const {
  return sys::fs::equivalent(About.Program, XPGO_CLANG);
}

Command Compiler::command(bool ForCXX) const {
  StringRef Name = sys::path::filename(Path);
  if (Name.contains("++") == ForCXX)
    return {Path};
  auto [Before, After] = Name.rsplit(ForCXX ? "clang" : "clang++");
  std::string Twin = (sys::path::parent_path(Path) + "/" + Before +
                      (ForCXX ? "clang++" : "clang") + After)
                         .str();
  if (sys::fs::can_execute(Twin))
    return {Twin};
  return {Path, ForCXX ? "--driver-mode=g++" : "--driver-mode=gcc"};
}

std::string Compiler::tool(StringRef Name) const {
  auto Beside = [&](StringRef Clang) {
    return (sys::path::parent_path(Clang) + "/" + Name).str();
  };
  std::string Own = Beside(About.Program);
  return sys::fs::can_execute(Own) || About.Major != LLVM_VERSION_MAJOR
             ? Own
             : Beside(XPGO_CLANG);
}

std::string Compiler::goldPlugin() const {
  return sys::path::parent_path(About.Program).str() + "/../lib/LLVMgold.so";
}

} // namespace xpgo
