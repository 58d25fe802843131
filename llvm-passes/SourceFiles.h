//===- SourceFiles.h - Say which source file each function is from --------===//

#ifndef XPGO_SOURCEFILES_H
#define XPGO_SOURCEFILES_H

#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace xpgo {

/// The file that defines \p F. Without line tables, the one being compiled.
std::string sourceFileOf(const llvm::Function &F);

/// Gives \p M the section that Profile/SourceList.h describes.
void listSourceFiles(llvm::Module &M);

} // namespace xpgo

#endif
