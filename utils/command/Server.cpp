//===- Server.cpp - Keep a server running while a command uses it ---------===//

#include "Server.h"
#include "Messages.h"
#include "Shell.h"
#include "TrainingCounts.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>

using namespace llvm;
using namespace std::chrono_literals;

namespace xpgo {

using Clock = std::chrono::steady_clock;

static double secondsSince(Clock::time_point Start) {
  return std::chrono::duration<double>(Clock::now() - Start).count();
}

namespace {

class Server {
public:
  Server(const Workspace &Work, const ServerOptions &Options)
      : Work(Work), Options(Options),
        Process(Work.startShell("exec </dev/null; " + Options.Serve,
                                Supervised::Server)) {}

  Error awaitReady() {
    // Most tries fail, and would say so.
    std::string Log = Work.path("ready.log");
    std::string Script =
        "exec >" + quoteWords({Log}) + " 2>&1; " + Options.Ready;
    Clock::time_point Start = Clock::now();
    auto IsOver = [&] {
      return Process.waitFor(0s) || secondsSince(Start) >= Options.ReadySeconds;
    };
    std::string LastWords;
    do {
      std::optional<int> Status = runClient(Script, IsOver);
      if (std::optional<int> Ended = Process.waitFor(Status == 0 ? 0s : 100ms))
        return ended("the server ended before it was ready", *Ended);
      if (Status == 0)
        return Error::success();
      if (auto Text = MemoryBuffer::getFile(Log); Text && Status)
        LastWords = (*Text)->getBuffer().trim();
    } while (!IsOver());
    if (!LastWords.empty())
      printNote("the last try of --ready said: " + LastWords);
    return createStringError(
        "the server was not ready after " + Twine(Options.ReadySeconds) +
        " s; raise --ready-timeout, or correct --ready: " + Options.Ready);
  }

  Expected<double> serve(StringRef Step, StringRef Script) {
    Clock::time_point Start = Clock::now();
    // A client might wait for a dead server for ever.
    std::optional<int> Status =
        runClient(Script, [&] { return isFailure(Process.waitFor(0s)); });
    double Seconds = secondsSince(Start);
    Error Outcome = checkStatus(Step, Script, Status.value_or(0));
    if (std::optional<int> Ended = Process.waitFor(50ms);
        isFailure(Ended) || (Ended && Status != 0))
      Outcome =
          joinErrors(std::move(Outcome),
                     ended("the server ended during the training", *Ended));
    if (Outcome)
      return Outcome;
    return Seconds;
  }

private:
  /// The training may ask the server to quit, by a request or by SIGTERM.
  static bool isFailure(std::optional<int> Status) {
    return Status && *Status != 0 && *Status != Supervised::statusFor(SIGTERM);
  }

  Error ended(StringRef What, int Status) const {
    return createStringError(What + " (" + describeStatus(Status) +
                             "): " + Options.Serve);
  }

  /// Gives no status if it had to stop \p Script, since \p GivesUp came true.
  std::optional<int> runClient(StringRef Script,
                               function_ref<bool()> GivesUp) const {
    Command Variables;
    if (!Options.CountsClients)
      Variables.push_back(Work.variableToCountIn(Work.clientProfiles()));
    Supervised Client = Work.startShell(Script, Supervised::Step, Variables);
    std::optional<int> Status;
    do
      Status = Client.waitFor(100ms);
    while (!Status && !GivesUp());
    return Status;
  }

  const Workspace &Work;
  const ServerOptions &Options;
  Supervised Process;
};

} // namespace

Expected<double> runWithServer(const Workspace &Work,
                               const ServerOptions &Options, StringRef Step,
                               StringRef Script) {
  if (Options.Serve.empty()) {
    Clock::time_point Start = Clock::now();
    if (Error Problem = Work.runShell(Step, Script))
      return Problem;
    return secondsSince(Start);
  }
  Server Running(Work, Options);
  // A start that failed is no training to keep.
  if (!Options.Ready.empty())
    if (Error Problem = Running.awaitReady())
      return joinErrors(std::move(Problem), TrainingCounts(Work).markSaved());
  return Running.serve(Step, Script);
}

} // namespace xpgo
