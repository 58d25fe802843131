//===- Profdata.cpp - The llvm-profdata that suits the profiles -----------===//
//
// A project's own PGO flow takes the first llvm-profdata on PATH, which often
// belongs to another Clang and refuses the profiles after the whole training.
// This program stands beside the driver under that name. It becomes the tool of
// xpgo's Clang, but leaves other compilers' profiles to the one that it hides.
//
//===----------------------------------------------------------------------===//

#include "Compiler.h"
#include "Messages.h"
#include "Profile/FormatCheck.h"
#include "Profile/RawPieces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace xpgo;

static constexpr StringLiteral OwnName = "xpgo-llvm-profdata";

/// \p Input is a file or a folder, alone or as `WEIGHT,PATH`.
static void addInput(StringRef Input, std::vector<std::string> &Files) {
  if (!sys::fs::exists(Input))
    Input = Input.split(',').second;
  if (sys::fs::is_regular_file(Input))
    Files.push_back(Input.str());
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator Entry(Input, Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (sys::fs::is_regular_file(Entry->path()))
      Files.push_back(Entry->path());
}

static void addListedInputs(StringRef List, std::vector<std::string> &Files) {
  // What is read from a pipe is gone.
  if (!sys::fs::is_regular_file(List))
    return;
  if (auto Text = MemoryBuffer::getFile(List))
    for (StringRef Line : split((*Text)->getBuffer(), '\n'))
      addInput(Line.trim(), Files);
}

static std::vector<std::string> inputsOf(ArrayRef<const char *> Given) {
  BumpPtrAllocator Strings;
  SmallVector<const char *> Arguments(Given);
  consumeError(cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Arguments));
  std::vector<std::string> Files;
  StringRef Option;
  for (StringRef Value : Arguments) {
    if (Value.starts_with("-") && Value != "-")
      std::tie(Option, Value) = Value.ltrim('-').split('=');
    if (Value.empty())
      continue;
    if (Option == "f" || Option == "input-files")
      addListedInputs(Value, Files);
    else if (Option != "o" && Option != "output")
      addInput(Value, Files);
    Option = "";
  }
  return Files;
}

/// Several Clangs share one raw format, so only xpgo's mark tells.
static bool needsOwnTool(const std::string &Path) {
  SparseFile File(Path);
  StringRef Start = File.read(0, 2 * sizeof(uint64_t));
  if (formatOf(Start) == ProfileFormat::Indexed)
    return GET_VERSION(ByteReader(Start.substr(sizeof(uint64_t))).read()) ==
           INSTR_PROF_INDEX_VERSION;
  return formatOf(Start) == ProfileFormat::Raw &&
         any_of(findRawPieces(File).Pieces, std::mem_fn(&RawPiece::isXpgos));
}

/// What PATH would give without xpgo, whose Debian package renames that file.
static std::optional<std::string> findHiddenTool() {
  std::string Folders = sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Folder : split(Folders, ':'))
    for (StringRef Name : {"llvm-profdata", "llvm-profdata.distrib"}) {
      SmallString<128> Path(Folder.empty() ? "." : Folder);
      SmallString<128> Real;
      sys::path::append(Path, Name);
      if (sys::fs::can_execute(Path) && !sys::fs::real_path(Path, Real) &&
          sys::path::filename(Real) != OwnName)
        return Path.str().str();
    }
  return std::nullopt;
}

/// That of the Clang which the driver would run, since it may not be this
/// build's.
static std::string ownTool() {
  auto Clang = expectedToOptional(
      CompilerChoice::forDriver(ProgramName(OwnName)).find());
  std::string Tool = Clang && Clang->About.Major >= OldestClang
                         ? Clang->tool("llvm-profdata")
                         : "";
  return sys::fs::can_execute(Tool) ? Tool : XPGO_PROFDATA;
}

int main(int Argc, const char **Argv) {
  ArrayRef<const char *> Given(Argv + 1, Argv + Argc);
  Command Arguments{ownTool()};
  if (sys::path::filename(Argv[0]) != OwnName)
    if (std::vector<std::string> Inputs = inputsOf(Given);
        !Inputs.empty() && none_of(Inputs, needsOwnTool))
      Arguments.front() = findHiddenTool().value_or(Arguments.front());
  append_range(Arguments, Given);
  become(Arguments);
  return printError(createFileError(Arguments.front(), errnoAsErrorCode()));
}
