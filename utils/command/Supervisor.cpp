//===- Supervisor.cpp - Run a command that leaves no process behind -------===//
//
// A process group of its own would cut the command off from the terminal. So a
// process between the two adopts the command's orphans, waits for its end or
// for xpgo's, and signals its descendants.
//
//===----------------------------------------------------------------------===//

#include "Supervisor.h"
#include "Messages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <cstring>
#include <map>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace xpgo {

static constexpr int XpgoDied = SIGUSR1;
static constexpr int StopRequest = SIGUSR2;
/// From SIGTERM to SIGKILL. Counts are in the profile however a process ends.
static constexpr auto Grace = 5s;

/// Returns whether \p IsDone came true within \p Limit.
static bool pollFor(std::chrono::duration<double> Limit,
                    function_ref<bool()> IsDone) {
  auto Deadline = std::chrono::steady_clock::now() + Limit;
  while (!IsDone()) {
    if (std::chrono::steady_clock::now() >= Deadline)
      return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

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

static void signalDescendants(int Signal) {
  SetVector<pid_t> Family;
  Family.insert(getpid());
  // A second look finds what was started during the first.
  for (int Look = 0; Look < 2; ++Look) {
    auto Children = childrenByParent();
    for (size_t Index = 0; Index < Family.size(); ++Index)
      for (pid_t Child : Children[Family[Index]])
        if (Family.insert(Child))
          kill(Child, Signal);
  }
}

/// Since orphans are adopted, no child means no descendant.
static bool hasNoChildren() {
  pid_t Ended = 0;
  while ((Ended = waitpid(-1, nullptr, WNOHANG)) > 0)
    ;
  return Ended < 0;
}

static void stopDescendants(function_ref<void()> AfterSignal) {
  signalDescendants(SIGTERM);
  AfterSignal();
  if (pollFor(Grace, hasNoChildren))
    return;
  // Not for ever, since a process of another user cannot be killed.
  pollFor(Grace, [] {
    signalDescendants(SIGKILL);
    return hasNoChildren();
  });
}

static int decode(int WaitStatus) {
  return WIFEXITED(WaitStatus) ? WEXITSTATUS(WaitStatus)
                               : Supervised::statusFor(WTERMSIG(WaitStatus));
}

static bool crashed(int WaitStatus) {
  return WIFSIGNALED(WaitStatus) &&
         is_contained({SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV},
                      WTERMSIG(WaitStatus));
}

std::string describeStatus(int Status) {
  std::string Words = "exit status " + itostr(Status);
  int Signal = Status - Supervised::statusFor(0);
  if (Signal > 0 && Signal < SIGRTMIN)
    return Words + ", for the signal '" + strsignal(Signal) + "'";
  return Status == Supervised::NotFound ? Words + ", for a missing command"
                                        : Words;
}

static int supervise(pid_t Parent, const Command &Arguments,
                     Supervised::Kind Mode,
                     function_ref<void()> AfterInterrupt) {
  sigset_t Awaited;
  sigset_t Original;
  sigemptyset(&Awaited);
  sigaddset(&Awaited, SIGCHLD);
  sigaddset(&Awaited, XpgoDied);
  sigaddset(&Awaited, StopRequest);
  for (int Signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction Action = {};
    sigaction(Signal, nullptr, &Action);
    if (Action.sa_handler != SIG_IGN)
      sigaddset(&Awaited, Signal);
  }
  sigprocmask(SIG_BLOCK, &Awaited, &Original);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, XpgoDied);
  pid_t Shell = getppid() == Parent ? fork() : -1;
  if (Shell < 0)
    return Supervised::NotFound;
  if (Shell == 0) {
    sigprocmask(SIG_SETMASK, &Original, nullptr);
    become(Arguments);
    return Supervised::NotFound;
  }
  std::optional<int> Result;
  int Signal = 0;
  while (sigwait(&Awaited, &Signal) == 0 && Signal == SIGCHLD) {
    int Status = 0;
    pid_t Ended = 0;
    while ((Ended = waitpid(-1, &Status, WNOHANG)) > 0)
      // A daemon's workers may outlive it.
      if (Ended == Shell ? !Result
                         : Mode == Supervised::Server && crashed(Status))
        Result = decode(Status);
    // The last process to end was a server in the background, and was killed.
    if (Result == 0 && Ended < 0 && Mode == Supervised::Server &&
        WIFSIGNALED(Status))
      return decode(Status);
    if (Result && Ended < 0)
      return *Result;
    if (Result && (Mode == Supervised::Step || *Result != 0)) {
      printNote("stopping the processes that the command left running");
      break;
    }
  }
  stopDescendants([&] {
    if (Signal != SIGCHLD && Signal != StopRequest)
      AfterInterrupt();
  });
  return Result.value_or(Supervised::NotFound);
}

Supervised::Supervised(const Command &Arguments, Kind Mode,
                       function_ref<void()> AfterInterrupt) {
  pid_t Self = getpid();
  Supervisor = fork();
  if (Supervisor == 0)
    _exit(supervise(Self, Arguments, Mode, AfterInterrupt));
  if (Supervisor < 0)
    Status = NotFound;
}

Supervised::~Supervised() {
  if (!Status)
    kill(Supervisor, StopRequest);
  reap(0);
}

void Supervised::reap(int Options) {
  int Raw = 0;
  if (pid_t Ended = Status ? 0 : waitpid(Supervisor, &Raw, Options))
    Status = Ended > 0 ? decode(Raw) : NotFound;
}

int Supervised::wait() {
  reap(0);
  return Status.value_or(NotFound);
}

std::optional<int> Supervised::waitFor(std::chrono::duration<double> Limit) {
  pollFor(Limit, [&] {
    reap(WNOHANG);
    return Status.has_value();
  });
  return Status;
}

} // namespace xpgo
