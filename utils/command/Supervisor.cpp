//===- Supervisor.cpp - Run a command that ends when xpgo does ------------===//
//
// A process group of its own would cut the command off from the terminal. So a
// process between the two waits for xpgo's death, and signals its descendants.
//
//===----------------------------------------------------------------------===//

#include "Supervisor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <map>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace xpgo {

/// The shell's status for a command that did not start.
static constexpr int NoStatus = 127;

static std::map<pid_t, std::vector<pid_t>> childrenByParent() {
  std::map<pid_t, std::vector<pid_t>> Children;
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry("/proc", Problem), End;
       Entry != End && !Problem; Entry.increment(Problem)) {
    pid_t Process = 0;
    pid_t Parent = 0;
    if (!to_integer(sys::path::filename(Entry->path()), Process, 10))
      continue;
    // The file reads "PID (NAME) STATE PARENT ...".
    auto Status = MemoryBuffer::getFileAsStream(Entry->path() + "/stat");
    if (Status && to_integer((*Status)
                                 ->getBuffer()
                                 .rsplit(") ")
                                 .second.split(' ')
                                 .second.split(' ')
                                 .first,
                             Parent, 10))
      Children[Parent].push_back(Process);
  }
  return Children;
}

static void stopDescendants() {
  SetVector<pid_t> Family;
  Family.insert(getpid());
  // A second look finds what was started during the first.
  for (int Look = 0; Look < 2; ++Look) {
    auto Children = childrenByParent();
    for (size_t Index = 0; Index < Family.size(); ++Index)
      for (pid_t Child : Children[Family[Index]])
        if (Family.insert(Child))
          kill(Child, SIGTERM);
  }
}

static int supervise(pid_t Parent, const Command &Arguments,
                     function_ref<void()> AfterStop) {
  sigset_t Awaited;
  sigset_t Original;
  sigemptyset(&Awaited);
  sigaddset(&Awaited, SIGCHLD);
  sigaddset(&Awaited, SIGUSR1);
  for (int Signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction Action = {};
    sigaction(Signal, nullptr, &Action);
    if (Action.sa_handler != SIG_IGN)
      sigaddset(&Awaited, Signal);
  }
  sigprocmask(SIG_BLOCK, &Awaited, &Original);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGUSR1);
  pid_t Shell = getppid() == Parent ? fork() : -1;
  if (Shell < 0)
    return NoStatus;
  if (Shell == 0) {
    sigprocmask(SIG_SETMASK, &Original, nullptr);
    become(Arguments);
    return NoStatus;
  }
  for (int Signal = 0; sigwait(&Awaited, &Signal) == 0 && Signal == SIGCHLD;) {
    int Status = 0;
    for (pid_t Ended = 0; (Ended = waitpid(-1, &Status, WNOHANG)) > 0;)
      if (Ended == Shell)
        return WIFEXITED(Status) ? WEXITSTATUS(Status) : NoStatus;
  }
  stopDescendants();
  AfterStop();
  return NoStatus;
}

int runSupervised(const Command &Arguments, function_ref<void()> AfterStop) {
  pid_t Self = getpid();
  pid_t Supervisor = fork();
  if (Supervisor == 0)
    _exit(supervise(Self, Arguments, AfterStop));
  int Status = 0;
  if (Supervisor < 0 || waitpid(Supervisor, &Status, 0) < 0 ||
      !WIFEXITED(Status) || WEXITSTATUS(Status) == NoStatus)
    return -1;
  return WEXITSTATUS(Status);
}

} // namespace xpgo
