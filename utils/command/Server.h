//===- Server.h - Keep a server running while a command uses it -----------===//

#ifndef XPGO_UTILS_SERVER_H
#define XPGO_UTILS_SERVER_H

#include "Workspace.h"

namespace xpgo {

struct ServerOptions {
  std::string Serve;          ///< --serve, or empty for no server
  std::string Ready;          ///< --ready
  unsigned ReadySeconds = 60; ///< --ready-timeout
  bool CountsClients = false; ///< --count-clients
};

/// Starts the server, waits until it is ready, runs \p Script as \p Step, and
/// stops the server. Returns the seconds that \p Script took.
llvm::Expected<double> runWithServer(const Workspace &Work,
                                     const ServerOptions &Options,
                                     llvm::StringRef Step,
                                     llvm::StringRef Script);

} // namespace xpgo

#endif
