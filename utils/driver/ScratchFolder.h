//===- ScratchFolder.h - Clear up a link's temporary files ----------------===//
//
// A link with LTO has temporary files: the driver's maps, and the objects that
// LLVM's plugin makes. A signal would leave both behind, and mold leaves the
// objects after any error. So they go in a folder, which a waiting parent
// process removes.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_SCRATCHFOLDER_H
#define XPGO_UTILS_SCRATCHFOLDER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace xpgo {

/// Runs \p Work in a child process, and returns its exit status. Signals that
/// would end this process wait until the folder is gone.
int withScratchFolder(llvm::function_ref<int(const std::string &Folder)> Work);

/// Makes the programs that this process runs keep their temporary files there.
void redirectTemporaryFiles(const std::string &Folder);

} // namespace xpgo

#endif
