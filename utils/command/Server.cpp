//===- Server.cpp - Keep a server running while a command uses it ---------===//

#include "Server.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace xpgo {

static Error awaitReady(const Workspace &Work, const ServerOptions &Options,
                        Supervised &Server) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point Deadline =
      Clock::now() + std::chrono::seconds(Options.ReadySeconds);
  do {
    // Most tries fail, and would say so.
    if (Work.startShell("exec >/dev/null 2>&1; " + Options.Ready,
                        Supervised::Step)
            .waitFor(Deadline - Clock::now()) == 0)
      return Error::success();
    if (std::optional<int> Status = Server.waitFor(100ms))
      return createStringError("the server ended before it was ready (" +
                               describeStatus(*Status) + "): " + Options.Serve);
  } while (Clock::now() < Deadline);
  return createStringError(
      "the server was not ready after " + Twine(Options.ReadySeconds) +
      " s; raise --ready-timeout, or correct --ready: " + Options.Ready);
}

Error withServer(const Workspace &Work, const ServerOptions &Options,
                 function_ref<Error()> Use) {
  if (Options.Serve.empty())
    return Use();
  Supervised Server =
      Work.startShell("exec </dev/null; " + Options.Serve, Supervised::Server);
  if (!Options.Ready.empty())
    if (Error Problem = awaitReady(Work, Options, Server))
      return Problem;
  Error Outcome = Use();
  // The training may ask it to quit.
  if (int Status = Server.waitFor(50ms).value_or(0))
    return joinErrors(
        std::move(Outcome),
        createStringError("the server ended during the training (" +
                          describeStatus(Status) + "): " + Options.Serve));
  return Outcome;
}

} // namespace xpgo
