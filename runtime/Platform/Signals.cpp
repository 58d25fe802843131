//===- Signals.cpp - Keep signal handlers out of the runtime --------------===//

#include "Signals.h"
#include "SystemCall.h"
#include <signal.h>

namespace xpgo::runtime {

static constexpr int WordBits = 8 * sizeof(long);
static constexpr size_t KernelSetSize = _NSIG / 8;

void SignalSet::add(int Signal) {
  Words[(Signal - 1) / WordBits] |= 1UL << (Signal - 1) % WordBits;
}

bool SignalSet::contains(int Signal) const {
  return Words[(Signal - 1) / WordBits] >> (Signal - 1) % WordBits & 1;
}

SignalGuard::SignalGuard() : Errno(errno) {
  // Blocking a signal that the thread itself causes would kill the process.
  SignalSet Blocked;
  Blocked.add(SIGSEGV);
  Blocked.add(SIGBUS);
  Blocked.add(SIGSYS);
  Blocked.add(SIGTRAP);
  for (unsigned long &Word : Blocked.Words)
    Word = ~Word;
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &Blocked, &Earlier, KernelSetSize);
}

SignalGuard::~SignalGuard() {
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &Earlier, 0, KernelSetSize);
  errno = Errno;
}

bool SignalGuard::mayBeInHandler() const {
  for (int Signal = 1; Signal < _NSIG; ++Signal)
    if (struct sigaction Action;
        Earlier.contains(Signal) && sigaction(Signal, nullptr, &Action) == 0 &&
        Action.sa_handler != SIG_DFL && Action.sa_handler != SIG_IGN)
      return true;
  return false;
}

bool failWrite() {
#ifndef SYS_rt_sigtimedwait
  constexpr long SYS_rt_sigtimedwait = SYS_rt_sigtimedwait_time64;
#endif
  int Errno = errno;
  if (Errno == EFBIG || Errno == EPIPE) {
    SignalSet Raised;
    Raised.add(Errno == EFBIG ? SIGXFSZ : SIGPIPE);
    uint64_t NoTime[2] = {};
    systemCall(SYS_rt_sigtimedwait, &Raised, 0, NoTime, KernelSetSize);
  }
  errno = Errno;
  return false;
}

} // namespace xpgo::runtime
