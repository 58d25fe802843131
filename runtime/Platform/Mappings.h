//===- Mappings.h - What the kernel lists as mapped in this process -------===//
//
// These read /proc, which is slow, and find nothing without it. They need a
// SignalGuard.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_MAPPINGS_H
#define XPGO_RUNTIME_PLATFORM_MAPPINGS_H

#include "Text.h"

namespace xpgo::runtime {

bool mapsDeletedFile(const void *Address);
/// Its name now, wherever it has been moved. \p Path may be left empty.
void findMappedFile(const void *Address, PathText &Path);

/// Lets code that has no memory of \p Pointer find it again by \p Key: both go
/// into the name of a mapping, which stays for good.
void leaveLandmark(uint32_t Key, void *Pointer);
void *findLandmark(uint32_t Key);

} // namespace xpgo::runtime

#endif
