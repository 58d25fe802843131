//===- Supervisor.h - Run a command that leaves no process behind ---------===//

#ifndef XPGO_UTILS_SUPERVISOR_H
#define XPGO_UTILS_SUPERVISOR_H

#include "Process.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <chrono>
#include <optional>
#include <sys/types.h>

namespace xpgo {

/// A running command. When it ends, when this object does, or when xpgo is
/// interrupted or killed, all that it started gets SIGTERM, and later SIGKILL.
class Supervised {
public:
  /// A server has not ended while a process that it put in the background runs.
  enum Kind : uint8_t { Step, Server };

  /// Another process calls \p AfterInterrupt if xpgo is interrupted or killed.
  Supervised(const Command &Arguments, Kind Mode,
             llvm::function_ref<void()> AfterInterrupt);
  Supervised(const Supervised &) = delete;
  Supervised &operator=(const Supervised &) = delete;
  ~Supervised();

  /// As in the shell.
  static constexpr int NotFound = 127;
  static constexpr int statusFor(int Signal) { return 128 + Signal; }

  /// The exit status.
  int wait();
  /// Nothing if it still runs after \p Limit.
  std::optional<int> waitFor(std::chrono::duration<double> Limit);

private:
  void reap(int Options);

  pid_t Supervisor;
  std::optional<int> Status;
};

/// In words, for a status from Supervised.
std::string describeStatus(int Status);

} // namespace xpgo

#endif
