//===- Server.h - Keep a server running while a command uses it -----------===//

#ifndef XPGO_UTILS_SERVER_H
#define XPGO_UTILS_SERVER_H

#include "Workspace.h"

namespace xpgo {

struct ServerOptions {
  std::string Serve;          ///< --serve, or empty for no server
  std::string Ready;          ///< --ready
  unsigned ReadySeconds = 60; ///< --ready-timeout
};

/// Starts the server, waits until it is ready, calls \p Use, and stops it.
llvm::Error withServer(const Workspace &Work, const ServerOptions &Options,
                       llvm::function_ref<llvm::Error()> Use);

} // namespace xpgo

#endif
