//===- Request.cpp - The driver's own options, and the Clang that it runs -===//

#include "Request.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace xpgo {

/// A build that uses the driver often has it in CC too, or has a CC for other
/// work. So only a Clang counts.
static std::optional<Compiler> clangInEnvironment(const ProgramName &Name,
                                                  Command &Flags) {
  CompilerSetting Setting = CompilerSetting::fromEnvironment(Name.ForCXX);
  // The other language's flags may not suit this one.
  if (Setting.Program.empty())
    Setting.Program = CompilerSetting::fromEnvironment(!Name.ForCXX).Program;
  if (Setting.Program.empty())
    return std::nullopt;
  auto Found = expectedToOptional(Compiler::find(Setting.Program));
  if (!Found || !Found->isClang() ||
      (Name.HasOwnVersion && Found->About.Major != LLVM_VERSION_MAJOR))
    return std::nullopt;
  Flags = std::move(Setting.Flags);
  return Found;
}

static Expected<Compiler> chooseClang(const ProgramName &Name,
                                      std::optional<StringRef> Option,
                                      Command &Flags) {
  if (Option)
    return Compiler::findClang(*Option);
  if (std::optional<Compiler> Found = clangInEnvironment(Name, Flags))
    return *Found;
  return Compiler::findDefault(Name.HasOwnVersion);
}

Expected<Request> Request::read(ArrayRef<const char *> Argv) {
  ProgramName Name(Argv.front());
  Argv = Argv.drop_front();
  Request Made;
  Made.ForCXX = Name.ForCXX;
  Made.Log = Journal::takeOption(Argv);
  Command Given = Name.Flags;
  std::optional<StringRef> Option;
  for (StringRef Argument : Argv) {
    if (Argument.consume_front(ClangPathOption))
      Option = Argument;
    else if (Argument == WholeProgramOption)
      Made.WholeProgram = true;
    else
      Given.push_back(Argument.str());
  }
  if (Error Problem =
          chooseClang(Name, Option, Made.Arguments).moveInto(Made.Clang))
    return Problem;
  append_range(Made.Arguments, Given);
  return Made;
}

Command Request::forDriver(std::string Driver) const {
  Command All{std::move(Driver)};
  if (Log)
    All.push_back(Log->option());
  All.push_back((ClangPathOption + Clang.Path).str());
  return All;
}

} // namespace xpgo
