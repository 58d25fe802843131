//===- ReportCommand.cpp - xpgo report ------------------------------------===//

#include "Builder.h"
#include "Commands.h"
#include "Merge.h"
#include "Messages.h"
#include "Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace xpgo {

/// Builds with \p Profile, and returns the folder of the build's remarks.
static Expected<std::string> buildWith(StringRef Profile, StringRef Script,
                                       const Installation &Install,
                                       const TargetOptions &Wanted) {
  Expected<Target> For = Wanted.target();
  if (!For)
    return For.takeError();
  // Nothing has to run, so qemu need not be there.
  Command Emulator = expectedToOptional(For->emulator()).value_or(Command());
  Expected<Workspace> Work =
      Workspace::open(Install, *For, join(Emulator, " "));
  if (!Work)
    return Work.takeError();
  std::string Copy = Work->path("given.profdata");
  if (Error Problem = mergeTrainings({{Profile.str()}}, {}, Copy))
    return Problem;
  // A program that `xpgo optimize` made must not get slower for a report.
  bool WholeProgram = Work->keeps(WholeProgramOption);
  Command Flags{"-fprofile-use=" + Copy};
  if (WholeProgram)
    Flags.emplace_back(WholeProgramOption);
  // The standard output is the report's.
  if (Error Problem =
          Builder(*Work, ("exec >&2; " + Script).str()).build(Flags))
    return Problem;
  if (Error Problem = Work->saveRemarks(Copy))
    return Problem;
  if (Error Problem = Work->keepProfile(Copy, WholeProgram))
    return Problem;
  return Workspace::savedRemarks(Copy);
}

/// Only an earlier report, in any of its forms, may be replaced.
static Error checkReportOutput(StringRef Output) {
  if (Output == "-" || !sys::fs::is_regular_file(Output))
    return Error::success();
  auto Bytes = MemoryBuffer::getFile(Output);
  if (!Bytes)
    return createFileError(Output, Bytes.getError());
  StringRef Text = (*Bytes)->getBuffer();
  if (Text.empty() || Text.starts_with("Profile '") ||
      (Text.starts_with("{") && Text.contains("\"total_weight\"")) ||
      (Text.starts_with("<") && Text.contains("xpgo report")))
    return Error::success();
  return createStringError("'" + Output +
                           "' exists and is not a report; give --output "
                           "another name, or delete the file");
}

Error runReport(CommandLine &Line) {
  cl::cat Own(Line.Category);
  cl::opt<std::string> Profile(
      cl::Positional, cl::init("default.profdata"), Own,
      cl::desc("[profile (default: default.profdata)]"));
  TargetOptions Wanted(Line);
  cl::opt<std::string> Build(
      "build", cl::value_desc("command"), Own,
      cl::desc(
          "Build with the profile, through $CC and $CXX, and report on that"));
  cl::list<std::string> Records(
      "remarks", cl::value_desc("path"), Own,
      cl::desc("Report on the .opt.yaml files of your own build"));
  cl::opt<bool> JSON("json", Own, cl::desc("Write JSON"));
  cl::opt<bool> HTML("html", Own, cl::desc("Write one self-contained page"));
  cl::opt<std::string> Output(
      "output", cl::init("-"), cl::value_desc("file"), Own,
      cl::desc("Where to write (default: standard output)"));
  cl::alias Short("o", cl::aliasopt(Output), cl::desc("Short for --output"));
  TextOptions Text(Line);
  cl::opt<double> MinApplied(
      "min-applied", cl::value_desc("percent"), Own,
      cl::desc("Fail if less of the profile's weight applies"));
  Line.parse(
      "Judge a training: what is hot, what never ran, and how much of its "
      "profile\napplies. By default it describes the last build that xpgo ran "
      "in this folder\nwith the profile.");
  bool NamesBuild = !Build.empty() || !Records.empty();
  if (JSON && HTML)
    return createStringError("give --json or --html, not both");
  if (!Build.empty() && !Records.empty())
    return createStringError("give --build or --remarks, not both");
  if (!(MinApplied >= 0 && MinApplied <= 100))
    return createStringError("--min-applied must be from 0 to 100");
  if (MinApplied.getNumOccurrences() && !NamesBuild)
    return createStringError("--min-applied judges a build of today's sources; "
                             "add --build or --remarks");

  if (Error Problem = checkReportOutput(Output))
    return Problem;

  std::vector<std::string> RemarkPaths = Records;
  if (Records.empty()) {
    Expected<std::string> Folder =
        Build.empty() ? Workspace::savedRemarks(Profile)
                      : buildWith(Profile, Build, Line.Install, Wanted);
    if (!Folder)
      return Folder.takeError();
    if (sys::fs::exists(*Folder))
      RemarkPaths.push_back(*Folder);
  }
  Expected<Report> Account = Report::make(Profile, RemarkPaths);
  if (!Account)
    return Account.takeError();
  if (!NamesBuild)
    printNote(
        Account->HasBuild
            ? "this describes xpgo's last build here; --build makes a new one"
            : "to see how much of the profile applies, add --build or "
              "--remarks");

  if (Error Problem = writeToOutput(Output, [&](raw_ostream &Out) {
        if (JSON)
          printJSON(*Account, Out);
        else if (HTML)
          printHTML(*Account, Out);
        else
          printText(*Account, Text.style(), Out);
        return Error::success();
      }))
    return Problem;
  if (Account->appliedPercent() < MinApplied)
    return createStringError(formatv("only {0:f1}% of '{1}' applies, and "
                                     "--min-applied asks for {2:f1}%; "
                                     "train again with 'xpgo optimize'",
                                     Account->appliedPercent(),
                                     Profile.getValue(), MinApplied.getValue())
                                 .str());
  return Error::success();
}

} // namespace xpgo
