//===- Environment.h - Read and set the process's variables ---------------===//

#ifndef XPGO_RUNTIME_PLATFORM_ENVIRONMENT_H
#define XPGO_RUNTIME_PLATFORM_ENVIRONMENT_H

#include "Bytes.h"

namespace xpgo::runtime {

/// Set-user-ID and the like: the environment is not to be trusted.
bool isPrivileged();

/// Null if it is unset, empty, or not to be trusted.
const char *environment(const char *Name);
/// Like setenv, without malloc. It needs a SignalGuard.
void setEnvironment(const char *Name, const char *Value);

} // namespace xpgo::runtime

#endif
