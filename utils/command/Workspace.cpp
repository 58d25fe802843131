//===- Workspace.cpp - What a build needs from xpgo, kept between runs ----===//

#include "Workspace.h"
#include "Cache.h"
#include "CrossFiles.h"
#include "Merge.h"
#include "Messages.h"
#include "Shell.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <chrono>
#include <sys/file.h>

using namespace llvm;

namespace xpgo {

Expected<std::string> Workspace::projectFolder() {
  SmallString<128> Here;
  if (std::error_code Problem = sys::fs::real_path(".", Here))
    return createFileError(".", Problem);
  CacheKey Key;
  Key.add(Here);
  return cacheFolder("projects/" + Key.name());
}

Expected<Workspace> Workspace::open(const Installation &Install,
                                    const Target &For, StringRef Runner) {
  Workspace Work(Install, For);
  if (Error Problem = projectFolder().moveInto(Work.Folder))
    return Problem;
  Work.Folder += "/" + For.Triple.str();
  if (std::error_code Problem = sys::fs::create_directories(Work.path("bin")))
    return createFileError(Work.Folder, Problem);
  if (Error Problem = Work.lock())
    return Problem;
  if (Error Problem = Work.prepareEnvironment(Runner))
    return Problem;
  return Work;
}

Error Workspace::lock() {
  std::error_code Problem;
  int File = -1;
  if ((Problem = sys::fs::openFileForWrite(path("lock"), File)))
    return createFileError(path("lock"), Problem);
  LockFile = std::make_unique<raw_fd_ostream>(File, /*shouldClose=*/true);
  if (sys::fs::tryLockFile(File) == std::errc::no_lock_available)
    return createStringError("another xpgo is building for " +
                             For.Triple.str() +
                             " in this folder; wait for it to end");
  if ((Problem = sys::fs::openFileForWrite(path("running"), File)))
    return createFileError(path("running"), Problem);
  RunningFile = std::make_unique<raw_fd_ostream>(File, /*shouldClose=*/true);
  if (flock(File, LOCK_EX) != 0)
    return createFileError(path("running"), errnoAsErrorCode());
  return Error::success();
}

Workspace::~Workspace() {
  if (RunningFile)
    discardUnfinishedBuild();
}

/// Makes the objects of a run that did not succeed out of date.
void Workspace::discardUnfinishedBuild() const {
  if (sys::fs::exists(path("unfinished")))
    consumeError(journal().restart());
}

Error Workspace::keepProfile(StringRef Profile, bool WholeProgram,
                             Command Flags) const {
  // A copy, since the build's dependency files name the original.
  if (Error Problem = mergeProfilesInto({Profile.str()}, path("kept.profdata")))
    return Problem;
  Flags.push_back("-fprofile-use=" + path("kept.profdata"));
  if (WholeProgram)
    Flags.emplace_back(WholeProgramOption);
  return keepFlags(Flags);
}

/// Commands get the same flags whatever they do, so none may warn of one.
static std::string quietFlags(const Command &Flags) {
  return "--start-no-unused-arguments " + quoteWords(Flags) +
         " --end-no-unused-arguments";
}

Error Workspace::keepFlags(const Command &Flags) const {
  if (Error Problem = writeAtomically(
          path("kept.sh"), "set -- " + quietFlags(Flags) + " \"$@\"\n"))
    return Problem;
  return errorCodeToError(sys::fs::remove(path("unfinished")));
}

bool Workspace::keeps(StringRef Flag) const {
  auto Kept = MemoryBuffer::getFile(path("kept.sh"));
  return !sys::fs::exists(path("unfinished")) && Kept &&
         (*Kept)->getBuffer().contains((" " + Flag + " ").str());
}

static std::string asPattern(StringRef Path) {
  return join(split(Path, '%'), "%%");
}

std::string Workspace::rawPattern() const { return asPattern(rawProfiles()); }

std::string Workspace::variableToCountIn(StringRef Folder) {
  return "LLVM_PROFILE_FILE=" + asPattern(Folder) + "/%m.profraw";
}

Error Workspace::prepareEnvironment(StringRef Runner) {
  // Builds split CC into words. One that would not survive is found on PATH.
  auto Name = [&](bool ForCXX) {
    std::string Path = compiler(ForCXX);
    return isOneWord(Path) ? Path : sys::path::filename(Path).str();
  };
  Environment = {"CC=" + Name(false),
                 "CXX=" + Name(true),
                 ("RUN=" + Runner).str(),
                 "PATH=" + path("bin") + ":" +
                     sys::Process::GetEnv("PATH").value_or("/usr/bin:/bin"),
                 "XPGO_PROFILE_DIR=" + rawProfiles(),
                 variableToCountIn(rawProfiles())};
  if (!For.Sysroot.empty())
    Environment.push_back("QEMU_LD_PREFIX=" + For.Sysroot);
  if (For.isHost())
    return Error::success();

  Environment.push_back("XPGO_MESON_CROSS_FILE=" + path("cross.ini"));
  if (!sys::Process::GetEnv("CMAKE_TOOLCHAIN_FILE"))
    Environment.push_back("CMAKE_TOOLCHAIN_FILE=" + path("cross.cmake"));
  Command Words;
  for (StringRef Word : split(Runner, ' '))
    if (!Word.empty())
      Words.push_back(Word.str());
  return joinErrors(
      writeAtomically(path("cross.cmake"), cmakeToolchainFile(For, Words)),
      writeAtomically(
          path("cross.ini"),
          mesonCrossFile(For, compiler(false), compiler(true), Words)));
}

Error Workspace::setFlags(const Command &Flags) const {
  if (Error Problem = joinErrors(writeAtomically(path("unfinished"), ""),
                                 journal().restart()))
    return Problem;
  // A compiler cache must not answer for the script, which keeps the journal.
  auto Unique = std::chrono::system_clock::now().time_since_epoch().count();
  for (bool ForCXX : {false, true}) {
    auto Exec = [&](const Command &More) {
      Command All = For.DriverOptions[ForCXX];
      append_range(All, More);
      return "exec " +
             quoteWords({Install.driver(ForCXX), journal().option()}) + " " +
             quietFlags(All) + " \"$@\"\n";
    };
    std::string Kept = quoteWords({path("kept.sh")});
    // The system drops the lock however the run ends.
    std::string Script = "#!/bin/sh\n# Build " + itostr(Unique) + "\n";
    Script += "/usr/bin/flock -sn 9 9<" + quoteWords({path("running")}) +
              " || " + Exec(Flags);
    Script += ("test -e " + Twine(Kept) + " && . " + Kept + "\n").str();
    Script += Exec({});
    if (Error Problem = writeAtomically(compiler(ForCXX), Script))
      return Problem;
    if (std::error_code Problem = sys::fs::setPermissions(
            compiler(ForCXX),
            sys::fs::owner_write | sys::fs::all_read | sys::fs::all_exe))
      return createFileError(compiler(ForCXX), Problem);
  }
  return Error::success();
}

Supervised Workspace::startShell(StringRef Script, Supervised::Kind Mode,
                                 const Command &Variables) const {
  outs().flush();
  Command Arguments{"/usr/bin/env"};
  append_range(Arguments, concat<const std::string>(Environment, Variables));
  append_range(Arguments, Command{"/bin/sh", "-c", Script.str()});
  return {Arguments, Mode, [&] {
            discardUnfinishedBuild();
            if (Mode == Supervised::Step)
              for_each(LastNotes, printNote);
          }};
}

Error checkStatus(StringRef Step, StringRef Script, int Status) {
  if (Status == 0)
    return Error::success();
  return make_error<StepFailure>(Step + " failed (" + describeStatus(Status) +
                                 "): " + Script);
}

Error Workspace::runShell(StringRef Step, StringRef Script) const {
  return checkStatus(Step, Script, startShell(Script, Supervised::Step).wait());
}

Expected<std::string> Workspace::savedRemarks(StringRef Profile) {
  Expected<std::string> Project = projectFolder();
  if (!Project)
    return Project.takeError();
  CacheKey Key;
  Key.addContentsOf(Profile);
  return *Project + "/remarks/" + Key.name();
}

Error Workspace::saveRemarks(StringRef Profile) const {
  std::string Saved;
  if (Error Problem = savedRemarks(Profile).moveInto(Saved))
    return Problem;
  if (Error Problem = makeEmptyFolder(sys::path::parent_path(Saved)))
    return Problem;
  // Later builds, such as `make install`, go on with an empty journal.
  if (std::error_code Problem = sys::fs::rename(journal().folder(), Saved))
    return createFileError(Saved, Problem);
  return makeEmptyFolder(journal().folder());
}

} // namespace xpgo
