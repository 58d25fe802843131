//===- Cache.h - Keep what is slow to make --------------------------------===//

#ifndef XPGO_UTILS_CACHE_H
#define XPGO_UTILS_CACHE_H

#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Error.h"

namespace xpgo {

/// Names an entry after all that it was made from.
class CacheKey {
public:
  void add(llvm::StringRef Text);
  /// The file's identity, size and time, but not its bytes.
  void addStatusOf(llvm::StringRef Path);
  /// Only the file's bytes. One that cannot be read counts as empty.
  void addContentsOf(llvm::StringRef Path);
  std::string name();

private:
  llvm::BLAKE3 Hash;
};

/// `$XDG_CACHE_HOME/xpgo/Part`, or a private temporary folder if there is no
/// home to write in. It is made if need be.
llvm::Expected<std::string> cacheFolder(llvm::StringRef Part);

/// Keep a short answer under a CacheKey's name, if there is a cache.
void remember(llvm::StringRef Name, llvm::StringRef Answer);
std::optional<std::string> recall(llvm::StringRef Name);

/// Runs \p Make unless \p Path exists. Under `make -j`, one process runs it and
/// the others wait. \p Make must create the file in one step.
llvm::Error makeOnce(llvm::StringRef Path,
                     llvm::function_ref<llvm::Error()> Make);

/// Removes whatever \p Path holds.
llvm::Error makeEmptyFolder(llvm::StringRef Path);

/// Readers see the old file or the whole new one.
llvm::Error writeAtomically(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace xpgo

#endif
