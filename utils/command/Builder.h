//===- Builder.h - Run the user's build, and check what it did ------------===//

#ifndef XPGO_UTILS_BUILDER_H
#define XPGO_UTILS_BUILDER_H

#include "Workspace.h"

namespace xpgo {

class Builder {
public:
  /// An entry, and the state of its files when the next build began.
  struct Product {
    JournalEntry Entry;
    std::string SourceStatus;
    std::string OutputStatus;

    bool isUntouched() const;
  };

  Builder(const Workspace &Work, std::string Script,
          std::vector<Product> Earlier = {})
      : Work(Work), Script(std::move(Script)), Earlier(std::move(Earlier)) {}

  /// Builds with \p Flags. Fails if the build does, or if it compiles nothing.
  llvm::Error build(const Command &Flags);

  /// All that the builds so far have left, as it is now.
  std::vector<Product> products() const;
  /// What the last build compiled.
  llvm::ArrayRef<JournalEntry> compiled() const { return Compiled; }
  /// What earlier builds compiled with other flags, and the last one left
  /// alone.
  std::vector<JournalEntry> leftovers() const;
  /// A program or library that an earlier build linked and the last one left
  /// alone, unless it was made from leftovers() and none of its inputs changed.
  std::optional<std::string> staleLink() const;

private:
  const Workspace &Work;
  std::string Script;
  std::vector<Product> Earlier;
  std::vector<JournalEntry> Linked;
  std::vector<JournalEntry> Compiled;
};

} // namespace xpgo

#endif
