//===- Main.cpp - The xpgo command ----------------------------------------===//

#include "Commands.h"
#include "Messages.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace xpgo;

namespace {

struct Subcommand {
  StringLiteral Name;
  StringLiteral Summary;
  Error (*Run)(CommandLine &);
};

constexpr Subcommand Subcommands[] = {
    {"optimize", "Build, train, and build again with the profile", runOptimize},
    {"coverage", "Build, run the tests, and show what they ran", runCoverage},
    {"report", "Judge a training, and show how much of it applies", runReport},
    {"doctor", "Check that all that a target needs is installed", runDoctor},
    {"collect", "Take the new counts of running programs", runCollect},
    {"merge", "Add profiles up into one .profdata", runMerge},
    {"diff", "Show how two profiles differ", runDiff},
    {"runtime", "Print the path of a target's runtime library", runRuntime},
};

} // namespace

static void printVersion(raw_ostream &Out) { Out << "xpgo " XPGO_VERSION "\n"; }

static void printUsage(raw_ostream &Out) {
  Out << "OVERVIEW: Profile-guided optimisation and coverage for Clang 22\n\n"
         "USAGE: xpgo COMMAND [options]\n\nCOMMANDS:\n";
  for (const Subcommand &One : Subcommands)
    Out << "  " << left_justify(One.Name, 10) << One.Summary << '\n';
  Out << "\n'xpgo COMMAND --help' lists a command's options.\n";
}

void CommandLine::parse(StringRef Overview) {
  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(printVersion);
  cl::ParseCommandLineOptions(Arguments.size(), Arguments.data(), Overview);
}

RunnerOption::RunnerOption(CommandLine &Line)
    : Command(
          "runner", cl::value_desc("command"), cl::cat(Line.Category),
          cl::desc(
              "What $RUN holds (default: qemu, or nothing for this machine)")) {
}

std::optional<std::string> RunnerOption::given() const {
  return Command.getNumOccurrences() ? std::optional<std::string>(Command)
                                     : std::nullopt;
}

Error xpgo::checkWritable(StringRef Path, StringRef What, StringRef Option) {
  std::string Absolute = absolutePath(Path);
  StringRef Folder = sys::path::parent_path(Absolute);
  if (sys::fs::is_directory(Absolute) || !sys::fs::is_directory(Folder) ||
      !sys::fs::can_write(Folder))
    return createStringError(
        "cannot write " + What + " to '" + Path + "'; give " + Option +
        " a file in a folder that exists and that you can write");
  return Error::success();
}

int main(int Argc, const char **Argv) {
  if (Argc < 2) {
    printUsage(errs());
    return 1;
  }
  StringRef Name = Argv[1];
  if (is_contained({"--help", "-h", "help"}, Name)) {
    printUsage(outs());
    return 0;
  }
  if (Name == "--version") {
    printVersion(outs());
    return 0;
  }
  const Subcommand *Chosen = find_if(
      Subcommands, [&](const Subcommand &One) { return One.Name == Name; });
  if (Chosen == std::end(Subcommands))
    return printError(createStringError("unknown command '" + Name +
                                        "'; 'xpgo --help' lists them"));

  std::string Program = ("xpgo " + Name).str();
  CommandLine Line{Installation(Argv[0]), {Argv + 1, Argv + Argc}};
  Line.Arguments.front() = Program.c_str();
  Error Problem = Chosen->Run(Line);
  outs().flush();
  return Problem ? printError(std::move(Problem)) : 0;
}
