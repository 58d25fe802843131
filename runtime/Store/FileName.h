//===- FileName.h - Expand a pattern such as default_%m.profraw -----------===//

#ifndef XPGO_RUNTIME_STORE_FILENAME_H
#define XPGO_RUNTIME_STORE_FILENAME_H

#include "../Counts/Layout.h"
#include "../Platform/Text.h"
#include "../Platform/Warnings.h"

namespace xpgo::runtime {

/// Its methods need a SignalGuard.
class FileName {
public:
  /// LLVM_PROFILE_FILE, or else the name that was compiled in.
  static const char *usualPattern();

  /// A relative name is taken to start in \p Folder. A pattern that cannot be
  /// expanded gives way to default.profraw, with a warning.
  void choose(const char *Given, const PathText &Folder, const Layout &Shape,
              Warnings &Said);
  /// Of the file that is mapped at \p Address, with no pattern.
  void chooseMapped(const void *Address);
  /// Moves to NAME.N.profraw, or back for 0. There are only so many.
  bool chooseSibling(unsigned Number);

  const PathText &pattern() const { return Pattern; }
  const PathText &folder() const { return Folder; }
  unsigned sibling() const { return Sibling; }
  PathText &path() { return Path; }
  const PathText &path() const { return Path; }
  /// As the user spelled it: relative if the pattern is.
  const char *spelling() const { return Path.text() + FolderSize; }

  bool hasSignature() const { return HasSignature; }
  bool isContinuous() const { return IsContinuous; }
  /// What %p stood for, or 0 if the pattern has none.
  int process() const { return Process; }

private:
  /// Appends to Path. Returns why it cannot, or null.
  const char *expand(const Layout &Shape);
  const char *expandOne(const char *&Next, const Layout &Shape);

  size_t FolderSize = 0;
  size_t SizeAsChosen = 0;
  unsigned Sibling = 0;
  int Process = 0;
  bool HasSignature = false;
  bool IsContinuous = false;
  bool HasSpecifier = false;
  PathText Pattern, Folder, Path;
};

} // namespace xpgo::runtime

#endif
