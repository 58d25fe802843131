//===- ClangPlan.cpp - Ask Clang what it would do -------------------------===//

#include "ClangPlan.h"
#include "Cache.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace xpgo {

/// Clang then writes all its options into one argument, for debug information.
/// GCC takes this spelling too, so that its answer can be kept as well.
static constexpr StringLiteral RecordOption = "-grecord-gcc-switches";
/// A line that is added to Clang's answer.
static constexpr StringLiteral ConfigNote = "Has configuration files";

/// One space ends each word, and a backslash escapes the next character.
static Command splitRecord(StringRef Record) {
  Command Words(1);
  bool IsEscaped = false;
  for (char Letter : Record) {
    if (Letter == ' ' && !IsEscaped)
      Words.emplace_back();
    else if (Letter != '\\' || IsEscaped)
      Words.back() += Letter;
    IsEscaped = Letter == '\\' && !IsEscaped;
  }
  return Words;
}

static void readJob(StringRef Line, ClangPlan &Plan) {
  Command Job = splitWords(Line);
  if (Job.size() < 2 || StringRef(Job[1]) != "-cc1") {
    Plan.Link = std::move(Job);
    return;
  }
  // Under -save-temps or offloading there are several. The host's is the last.
  Plan.Program = Job.front();
  auto Record = find(Job, "-dwarf-debug-flags");
  if (Job.end() - Record < 2)
    return;
  Plan.Options = splitRecord(Record[1]);
  // Leave out the program, and what was only there for the question.
  Command &Options = *Plan.Options;
  Options.erase(Options.begin());
  for (const Command &Ours :
       {Command{"-x", "c", "/dev/null"},
        {"/Tc", "/dev/null"},
        {"-###", "-v", "-D", QuestionMark.substr(2).str()},
        {"-grecord-command-line"}})
    if (auto Start = std::search(Options.begin(), Options.end(), Ours.begin(),
                                 Ours.end());
        Start != Options.end())
      Options.erase(Start, Start + Ours.size());
}

static ClangPlan parse(StringRef Answer) {
  ClangPlan Plan;
  for (StringRef Line : split(Answer, '\n')) {
    if (Line.starts_with(" \""))
      readJob(Line, Plan);
    else if (Line.consume_front("Target: "))
      Plan.Triple = Line;
    else if (Line.consume_front("Configuration file: "))
      Plan.ConfigFiles.push_back(Line.str());
    else if (Line.consume_front("InstalledDir: ") ||
             Line.consume_front("System configuration file directory: ") ||
             Line.consume_front("User configuration file directory: "))
      Plan.ConfigFolders.push_back(Line.str());
    else if (Line == ConfigNote)
      Plan.HasConfigFiles = true;
    else if (!Plan.Major)
      std::ignore =
          Line.split("clang version ").second.consumeInteger(10, Plan.Major);
  }
  return Plan;
}

static bool holdsConfigFile(const std::string &Folder) {
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry(Folder, Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (sys::path::extension(Entry->path()) == ".cfg")
      return true;
  return false;
}

/// Changes whenever \p Plan may be out of date.
static std::string stateOf(const ClangPlan &Plan) {
  CacheKey State;
  State.addStatusOf(Plan.Program);
  if (!Plan.Link.empty()) {
    State.addStatusOf(Plan.Link.front());
    // A folder changes when it gains a file, such as a better linker.
    State.addStatusOf(sys::path::parent_path(Plan.Link.front()));
  }
  for (StringRef Folder : Plan.ConfigFolders)
    State.addStatusOf(Folder);

  // By their words, since one file may include others.
  BumpPtrAllocator Strings;
  cl::ExpansionContext Reader(Strings, cl::tokenizeConfigFile);
  auto Folders = to_vector_of<StringRef>(reverse(Plan.ConfigFolders));
  Reader.setSearchDirs(Folders);
  for (StringRef File : Plan.ConfigFiles) {
    SmallVector<const char *> Words;
    State.add(toString(Reader.readConfigFile(File, Words)));
    for (StringRef Word : Words)
      State.add(Word);
  }
  return State.name();
}

static std::string nameOf(const Command &Question) {
  CacheKey Key;
  Key.addStatusOf(Question.front());
  for (StringRef Word : Question) {
    Key.add(Word);
    // These may hold a relative path.
    if (Word.starts_with("--") || Word.starts_with("-B"))
      Key.add(absolutePath("."));
  }
  for (StringRef Variable : {"PATH", "COMPILER_PATH", "CCC_OVERRIDE_OPTIONS",
                             "CLANG_NO_DEFAULT_CONFIG", "CL", "_CL_"})
    Key.add(sys::Process::GetEnv(Variable).value_or(""));
  return Key.name();
}

/// What a script runs may depend on anything, as a version manager's does.
static bool isScript(StringRef Program) {
  auto Start = MemoryBuffer::getFileSlice(Program, /*MapSize=*/2, /*Offset=*/0);
  return Start && (*Start)->getBuffer() == "#!";
}

static ClangPlan ask(Command Question, const Command &More) {
  append_range(Question, More);
  append_range(Question, Command{"-###", "-v", QuestionMark.str()});
  std::string Name = nameOf(Question);
  if (std::optional<std::string> Kept = recall(Name)) {
    auto [State, Answer] = StringRef(*Kept).split('\n');
    if (ClangPlan Plan = parse(Answer); stateOf(Plan) == State)
      return Plan;
  }
  Outcome Answer = runQuietly(Question);
  if (any_of(parse(Answer.Output).ConfigFolders, holdsConfigFile))
    Answer.Output += ("\n" + ConfigNote).str();
  ClangPlan Plan = parse(Answer.Output);
  // A failure may pass, but it does not change the options. Clang also fails
  // for a profile that only xpgo can read.
  if ((Answer.succeeded() || Plan.Options) && !isScript(Question.front()))
    remember(Name, stateOf(Plan) + "\n" + Answer.Output);
  return Plan;
}

ClangPlan ClangPlan::forCompiling(Command Question, bool ForCL) {
  return ask(std::move(Question),
             ForCL ? Command{("/clang:" + RecordOption).str(), "/Tc/dev/null"}
                   : Command{RecordOption.str(), "-x", "c", "/dev/null"});
}

ClangPlan ClangPlan::forLinking(Command Question) {
  return ask(std::move(Question), {"/dev/null"});
}

bool ClangPlan::addsOptions() const {
  auto IsExpected = [](StringRef Option) {
    return Option == "-c" || Option == "--driver-mode=g++";
  };
  return HasConfigFiles || (Options && !all_of(*Options, IsExpected));
}

} // namespace xpgo
