//===- Shell.h - Write words for the shell --------------------------------===//

#ifndef XPGO_UTILS_SHELL_H
#define XPGO_UTILS_SHELL_H

#include "Process.h"

namespace xpgo {

/// Whether \p Text passes unquoted through Make and the shell as one word.
bool isOneWord(llvm::StringRef Text);

/// A command line that the shell reads back as \p Words.
std::string quoteWords(const Command &Words);

} // namespace xpgo

#endif
