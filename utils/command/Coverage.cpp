//===- Coverage.cpp - xpgo coverage ---------------------------------------===//

#include "Commands.h"
#include "CoverageReport.h"
#include "CoverageRun.h"
#include "Cycle.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {
namespace {

struct CoverageOptions {
  explicit CoverageOptions(CommandLine &Line)
      : Own(Line.Category), Wanted(Line), Runner(Line) {}

  cl::cat Own;
  TargetOptions Wanted;
  RunnerOption Runner;
  cl::opt<std::string> Build{
      "build", cl::value_desc("command"), Own,
      cl::desc("The shell command that builds, with $CC and $CXX (default: "
               "keep the last build)")};
  cl::opt<std::string> Test{
      "test", cl::value_desc("command"), Own,
      cl::desc("The shell command that tests; put $RUN before each program")};
  cl::opt<std::string> Page{"html", cl::value_desc("folder"), Own,
                            cl::desc("Write a page for each file there")};
  cl::opt<std::string> Lcov{"lcov", cl::value_desc("file"), Own,
                            cl::desc("Write the file that CI services read")};
  cl::opt<std::string> Root{
      "root", cl::init("."), cl::value_desc("folder"), Own,
      cl::desc("Report the sources under it (default: the working folder)")};
  cl::list<std::string> Excluded{
      "exclude", cl::value_desc("pattern"), Own,
      cl::desc("Leave out files and folders with such a path or name")};
  cl::opt<bool> Decisions{"mcdc", Own, cl::desc("Build for MC/DC too")};
  cl::opt<double> Least{"fail-under", cl::value_desc("percent"), Own,
                        cl::desc("Fail if fewer of the lines ran")};
  cl::opt<std::string> Save{"save", cl::value_desc("folder"), Own,
                            cl::desc("Keep the result there, for --join")};
  cl::list<std::string> Joined{"join", cl::value_desc("folder"), Own,
                               cl::desc("Add a run that --save kept")};
};

} // namespace

/// Before the build, which may take hours.
static Error checkOptions(const CoverageOptions &Options) {
  if (Options.Test.empty() &&
      (Options.Joined.empty() || !Options.Build.empty()))
    return createStringError("give --test the command that runs the tests, or "
                             "only --join to report saved runs");
  if (Options.Decisions && Options.Build.empty())
    return createStringError("--mcdc changes the build, so it needs --build; a "
                             "later report shows MC/DC without it");
  if (!(Options.Least >= 0 && Options.Least <= 100))
    return createStringError("--fail-under must be from 0 to 100");
  for (const std::string &Folder :
       {Options.Page.getValue(), Options.Save.getValue()})
    if (!Folder.empty())
      if (sys::fs::create_directories(Folder) ||
          !sys::fs::is_directory(Folder) || !sys::fs::can_write(Folder))
        return createStringError("cannot write in the folder '" + Folder +
                                 "'; choose another");
  if (Options.Lcov.empty())
    return Error::success();
  if (Error Problem = checkWritable(Options.Lcov, "the report", "--lcov"))
    return Problem;
  auto Old = MemoryBuffer::getFile(Options.Lcov);
  StringRef Start = Old ? (*Old)->getBuffer().take_front(3) : "";
  if (!is_contained({"", "SF:", "TN:"}, Start))
    return createStringError("'" + Options.Lcov +
                             "' exists and is not a report; give --lcov "
                             "another name, or delete the file");
  return Error::success();
}

/// If the tests fail, that goes into \p TestFailure, and their counts into \p
/// Set.
static Error measure(const Installation &Install,
                     const CoverageOptions &Options, CoverageSet &Set,
                     Error &TestFailure) {
  Expected<Target> For = Options.Wanted.target();
  if (!For)
    return For.takeError();
  Expected<std::string> Run = runnerFor(*For, Options.Runner.given());
  if (!Run)
    return Run.takeError();
  Expected<Workspace> Work = Workspace::open(Install, *For, *Run);
  if (!Work)
    return Work.takeError();
  if (!Options.Build.empty())
    if (Error Problem =
            buildForCoverage(*Work, Options.Build, Options.Decisions))
      return Problem;
  Error Outcome = runTests(*Work, Options.Test);
  if (Outcome && !Outcome.isA<StepFailure>())
    return Outcome;
  TestFailure = joinErrors(std::move(TestFailure), std::move(Outcome));
  return collectCoverage(*Work, Set);
}

static Error report(const CoverageOptions &Options, const CoverageSet &Set,
                    StringRef Root) {
  SmallString<128> Scratch;
  if (std::error_code Problem = sys::fs::createUniqueDirectory("xpgo", Scratch))
    return createFileError(Scratch, Problem);
  auto Remover = make_scope_exit(
      [&] { std::ignore = sys::fs::remove_directories(Scratch); });
  Expected<CoverageReport> Report = CoverageReport::make(Set, Root, Scratch);
  if (!Report)
    return Report.takeError();
  Set.sources().warnOfUnusedPatterns();
  if (!Options.Save.empty())
    if (Error Problem = Set.save(Options.Save))
      return Problem;
  outs() << '\n';
  Expected<double> Percent = Report->printTable(outs());
  if (!Percent)
    return Percent.takeError();
  if (!Options.Lcov.empty())
    if (Error Problem = Report->writeLcov(Options.Lcov))
      return Problem;
  if (!Options.Page.empty()) {
    if (Error Problem = Report->writePage(Options.Page))
      return Problem;
    outs() << "\nThe page is " << Options.Page << "/index.html\n";
  }
  if (*Percent < Options.Least)
    return createStringError(
        formatv("--fail-under asks for {0:f2}% of the lines, but {1:f2}% ran",
                Options.Least.getValue(), std::floor(*Percent * 100) / 100));
  return Error::success();
}

Error runCoverage(CommandLine &Line) {
  CoverageOptions Options(Line);
  Line.parse("Build with counters, run the tests, and show what they ran.\n\n"
             "  xpgo coverage --build 'make clean && make' --test 'make check' "
             "--html coverage");
  const std::vector<std::string> &Excluded = Options.Excluded;
  Expected<SourceFilter> Sources = SourceFilter::make(Options.Root, Excluded);
  if (!Sources)
    return Sources.takeError();
  CoverageSet Set(*Sources);
  for (StringRef Folder : Options.Joined)
    if (Error Problem = Set.addSaved(Folder))
      return Problem;
  if (Error Problem = checkOptions(Options))
    return Problem;

  Error TestFailure = Error::success();
  Error Problem = Options.Test.empty()
                      ? Error::success()
                      : measure(Line.Install, Options, Set, TestFailure);
  if (!Problem)
    Problem = report(Options, Set, Sources->root());
  return joinErrors(std::move(TestFailure), std::move(Problem));
}

} // namespace xpgo
