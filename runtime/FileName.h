//===- FileName.h - Expand a pattern such as default_%m.profraw -----------===//

#ifndef XPGO_RUNTIME_FILENAME_H
#define XPGO_RUNTIME_FILENAME_H

#include "ShardLayout.h"
#include <limits.h>

namespace xpgo::runtime {

/// Text that stops growing, and says so, when it would be too long a path.
class PathText {
public:
  void clear() {
    Text[Size = 0] = 0;
    TooLong = false;
  }
  void append(const char *Text, size_t Size);
  void append(const char *Text);
  void appendNumber(uint64_t Number, unsigned Radix = 10, unsigned Width = 1);

  char *text() { return Text; }
  const char *text() const { return Text; }
  bool isTooLong() const { return TooLong; }

private:
  char Text[PATH_MAX] = {};
  size_t Size = 0;
  bool TooLong = false;
};

class FileName {
public:
  /// Null means LLVM_PROFILE_FILE, or else the name that was compiled in. A
  /// relative name stays relative to the folder that is current now.
  void choose(const char *Given, const ShardLayout &Layout);
  /// Whether it was chosen by null, which would now mean another.
  bool isOutdated();
  /// In the child of a fork, which has another %p.
  void expand(const ShardLayout &Layout);
  /// Moves to a name beside the one chosen, which is 0. There are only so many.
  bool chooseSibling(unsigned Number, const ShardLayout &Layout);
  unsigned sibling() const { return Sibling; }

  PathText &path() { return Path; }
  /// As the user spelled it: relative if the pattern is.
  const char *spelling() const { return Path.text() + FolderSize; }
  /// Whether no other build comes to the same name.
  bool isOfThisBuild() const { return HasSignature; }
  bool isContinuous() const { return Continuous; }

private:
  void expandSpecifiers(const ShardLayout &Layout);

  struct Choice {
    PathText Folder;
    PathText Pattern;
    bool IsDefault = false;

    void make(const char *Given);
  };
  Choice &spareChoice() { return Choices[Current == Choices]; }

  /// They take turns, so that the child of a fork finds one that is whole.
  Choice Choices[2];
  Choice *Current = Choices;
  PathText Path;
  size_t FolderSize = 0;
  unsigned Sibling = 0;
  bool Continuous = false;
  bool HasSignature = false;
};

} // namespace xpgo::runtime

#endif
