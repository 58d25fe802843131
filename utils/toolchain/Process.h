//===- Process.h - Run another program ------------------------------------===//

#ifndef XPGO_UTILS_PROCESS_H
#define XPGO_UTILS_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace xpgo {

/// A program's path and its arguments. No shell ever reads them.
using Command = std::vector<std::string>;

struct Outcome {
  int Status = 0;     ///< Negative if it could not start, or was killed.
  std::string Output; ///< Standard output and error together.

  bool succeeded() const { return Status == 0; }
};

/// With this process's standard streams.
int run(const Command &Arguments);
Outcome runQuietly(const Command &Arguments);
/// Replaces this process. Returns only on failure, with errno set.
void become(const Command &Arguments);

/// \p Path, as seen from the working folder.
std::string absolutePath(llvm::StringRef Path);
/// \p Path, with its links followed. Empty if there is no such file.
std::string realPath(llvm::StringRef Path);

/// Splits at spaces, and takes quotes and backslashes as the shell does.
Command splitWords(llvm::StringRef Text);

} // namespace xpgo

#endif
