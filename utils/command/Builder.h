//===- Builder.h - Run the user's build, and check what it did ------------===//

#ifndef XPGO_UTILS_BUILDER_H
#define XPGO_UTILS_BUILDER_H

#include "Workspace.h"

namespace xpgo {

class Builder {
public:
  Builder(const Workspace &Work, std::string Script)
      : Work(Work), Script(std::move(Script)) {}

  /// Builds with \p Flags. Fails if the build does, or if it compiles nothing.
  llvm::Error build(const Command &Flags);

  /// What the last build compiled.
  llvm::ArrayRef<JournalEntry> compiled() const { return Compiled; }
  /// What earlier builds made with other flags, and the last one left alone.
  std::vector<JournalEntry> leftovers() const;

private:
  const Workspace &Work;
  std::string Script;
  std::vector<JournalEntry> Earlier;
  std::vector<JournalEntry> Compiled;
};

} // namespace xpgo

#endif
