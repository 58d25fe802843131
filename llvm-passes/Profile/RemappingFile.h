//===- RemappingFile.h - The rules of -fprofile-remapping-file ------------===//

#ifndef XPGO_PROFILE_REMAPPINGFILE_H
#define XPGO_PROFILE_REMAPPINGFILE_H

#include "llvm/ProfileData/SymbolRemappingReader.h"
#include <vector>

namespace xpgo {

class RemappingFile : public llvm::SymbolRemappingReader {
public:
  /// Two parts of mangled names that mean the same.
  struct Rule {
    llvm::StringRef Left;
    llvm::StringRef Right;
    size_t Line;
  };

  static llvm::Expected<std::unique_ptr<RemappingFile>>
  open(llvm::StringRef Path);

  llvm::StringRef text() const { return Text; }
  llvm::ArrayRef<Rule> rules() const { return Rules; }

private:
  std::string Text; ///< The reader and the rules point into it.
  std::vector<Rule> Rules;
};

} // namespace xpgo

#endif
