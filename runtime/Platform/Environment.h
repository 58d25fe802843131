//===- Environment.h - Read and set the process's variables ---------------===//

#ifndef XPGO_RUNTIME_PLATFORM_ENVIRONMENT_H
#define XPGO_RUNTIME_PLATFORM_ENVIRONMENT_H

#include "Bytes.h"

namespace xpgo::runtime {

/// Set-user-ID and the like: the environment is not to be trusted.
bool isPrivileged();

/// Null if it is unset, empty, or not to be trusted.
const char *environment(const char *Name);
/// Returns false, and leaves \p Number alone, unless the whole of \p Setting is
/// a number below a billion.
bool readSetting(const char *Setting, uint32_t &Number);
/// Like setenv, without malloc. It needs a SignalGuard.
void setEnvironment(const char *Name, const char *Value);

} // namespace xpgo::runtime

#endif
