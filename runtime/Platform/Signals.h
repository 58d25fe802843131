//===- Signals.h - Keep signal handlers out of the runtime ----------------===//

#ifndef XPGO_RUNTIME_PLATFORM_SIGNALS_H
#define XPGO_RUNTIME_PLATFORM_SIGNALS_H

#include "Bytes.h"

namespace xpgo::runtime {

/// The kernel's set of signals.
struct SignalSet {
  void add(int Signal);
  bool contains(int Signal) const;

  unsigned long Words[16 / sizeof(long)] = {};
};

/// While one exists, the thread runs no signal handler and is not cancelled. At
/// its end, errno is as it was. Every system call is made under one.
class SignalGuard {
public:
  SignalGuard();
  ~SignalGuard();
  SignalGuard(const SignalGuard &) = delete;

  /// Whether a signal that has a handler was blocked already, as it is while
  /// that handler runs.
  bool mayBeInHandler() const;

private:
  SignalSet Earlier;
  int Errno;
};

/// Takes back the signal that a failed write may have raised. Returns false.
bool failWrite();

} // namespace xpgo::runtime

#endif
