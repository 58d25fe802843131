//===- Hosting.h - Serve the functions of Api/Bare on Linux ---------------===//

#ifndef XPGO_RUNTIME_API_HOSTING_H
#define XPGO_RUNTIME_API_HOSTING_H

#include "Bare/Host.h"

namespace xpgo::runtime {

/// From now on, code counts in shards. The runtime must have started.
void becomeHost();

} // namespace xpgo::runtime

#endif
