//===- Request.h - The driver's own options, and the Clang that it runs ---===//

#ifndef XPGO_UTILS_REQUEST_H
#define XPGO_UTILS_REQUEST_H

#include "Compiler.h"
#include "Journal.h"

namespace xpgo {

struct Request {
  static llvm::Expected<Request> read(llvm::ArrayRef<const char *> Argv);

  /// Asks \p Driver for the same Clang and journal.
  Command forDriver(std::string Driver) const;

  Compiler Clang;
  bool ForCXX = false;
  std::optional<Journal> Log;
  bool WholeProgram = false;
  /// For Clang. Those from the driver's name and from CC come first.
  Command Arguments;
};

} // namespace xpgo

#endif
