//===- ScratchFolder.cpp - Clear up a link's temporary files --------------===//

#include "ScratchFolder.h"
#include "Messages.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace xpgo {

static std::string temporaryFolder() {
  SmallString<128> Folder;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Folder);
  return Folder.str().str();
}

int withScratchFolder(function_ref<int(const std::string &Folder)> Work) {
  std::string Folder = temporaryFolder() + "/xpgo-XXXXXX";
  // A link may have no need of one.
  if (!mkdtemp(Folder.data()))
    return Work(temporaryFolder());

  sigset_t Endings, Before;
  sigemptyset(&Endings);
  for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    sigaddset(&Endings, Signal);
  sigprocmask(SIG_BLOCK, &Endings, &Before);
  pid_t Child = fork();
  if (Child == 0) {
    sigprocmask(SIG_SETMASK, &Before, nullptr);
    int Status = Work(Folder);
    std::_Exit(Status < 0 ? 1 : Status);
  }
  int Status = 0;
  bool HasRun = Child > 0 && waitpid(Child, &Status, 0) == Child;
  if (!HasRun)
    printError(createStringError("cannot run the link: " +
                                 errnoAsErrorCode().message()));
  std::ignore = sys::fs::remove_directories(Folder);
  sigprocmask(SIG_SETMASK, &Before, nullptr);
  return HasRun && WIFEXITED(Status) ? WEXITSTATUS(Status) : 1;
}

void redirectTemporaryFiles(const std::string &Folder) {
  // What Clang saves for a bug report must last. It puts the objects that it
  // compiles there too, and deletes them itself.
  setenv("CLANG_CRASH_DIAGNOSTICS_DIR", temporaryFolder().c_str(),
         /*replace=*/false);
  setenv("TMPDIR", Folder.c_str(), /*replace=*/true);
}

} // namespace xpgo
