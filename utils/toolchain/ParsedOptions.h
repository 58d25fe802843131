//===- ParsedOptions.h - A command line, as Clang sees it -----------------===//

#ifndef XPGO_UTILS_PARSEDOPTIONS_H
#define XPGO_UTILS_PARSEDOPTIONS_H

#include "Compiler.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Allocator.h"

namespace xpgo {

class ParsedOptions {
public:
  /// \p Arguments do not include the program, and must outlive this.
  ParsedOptions(const Compiler &Clang, bool ForCXX, const Command &Arguments);

  /// The arguments, with response files read.
  const llvm::opt::ArgList &given() const { return Given; }
  /// With whatever Clang adds and rewrites too.
  const llvm::opt::ArgList &effective() const {
    return Effective ? *Effective : Given;
  }
  /// The words of given().
  llvm::ArrayRef<const char *> words() const { return Words; }

  bool IsCL = false;       ///< The options are clang-cl's.
  bool LacksValue = false; ///< The last option needs one.

private:
  llvm::opt::InputArgList parse(llvm::ArrayRef<const char *> List,
                                unsigned Kinds);
  Command spelling(const llvm::opt::Arg &Flag) const;
  bool needsClang(const Compiler &Clang) const;
  void askClang(Command Question);

  llvm::BumpPtrAllocator Strings;
  llvm::SmallVector<const char *> Words;
  llvm::opt::InputArgList Given;
  Command Answer;
  std::optional<llvm::opt::InputArgList> Effective;
};

} // namespace xpgo

#endif
