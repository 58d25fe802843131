//===- TextFile.h - Text as people save it, for LLVM's readers ------------===//

#ifndef XPGO_PROFILE_TEXTFILE_H
#define XPGO_PROFILE_TEXTFILE_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace xpgo {

/// Judges by a file's first bytes.
bool mayBeText(llvm::StringRef Start);

/// UTF-8 with no byte order mark, whose lines end in a line feed alone and have
/// no tabs or trailing spaces. Lines keep their numbers. Nothing if \p Bytes
/// are not text.
std::optional<std::string> tidyText(llvm::StringRef Bytes);

/// Clang reads a list before any plugin runs, so one that it would misread can
/// only be refused. A missing file is left to Clang.
llvm::Error checkProfileList(llvm::StringRef Path);

} // namespace xpgo

#endif
