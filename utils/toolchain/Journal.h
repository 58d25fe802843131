//===- Journal.h - What the driver compiled during one build --------------===//
//
// The xpgo command runs a build that it cannot see into. So it has the driver
// leave an entry in a folder for each compilation and link, with its remarks.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_JOURNAL_H
#define XPGO_UTILS_JOURNAL_H

#include "Invocation.h"
#include "llvm/Support/Chrono.h"

namespace xpgo {

struct JournalEntry {
  std::string Source; ///< For a link, one of its inputs, or empty.
  std::string Output;
  bool Optimized = false;
  bool IsLink = false;
  llvm::sys::TimePoint<> Recorded{}; ///< Just after the output was written.
  std::string Remarks{};             ///< The path of its optimisation record.
};

class Journal {
public:
  explicit Journal(std::string Folder) : Folder(std::move(Folder)) {}

  /// The driver's first argument, which asks it to keep this journal.
  std::string option() const;
  /// Removes that argument from \p Arguments, if it is there.
  static std::optional<Journal>
  takeOption(llvm::ArrayRef<const char *> &Arguments);

  /// Empties the journal, and touches the stamp.
  llvm::Error restart() const;
  /// Every object depends on this file, so each build compiles afresh.
  std::string stamp() const { return Folder + ".stamp"; }
  /// Holds the optimisation records, as .opt.yaml files.
  const std::string &folder() const { return Folder; }

  /// A file that says that the profile also holds programs outside this build.
  static std::string partialMark(llvm::StringRef Folder) {
    return Folder.str() + "/xpgo-partial-build";
  }

  /// Runs the command that \p CommandWith makes, given the journal's own
  /// options, and returns its status.
  llvm::Expected<int>
  record(const Invocation &Asked,
         llvm::function_ref<Command(const Command &)> CommandWith) const;
  /// One for each source file and each input of a link, in order of path.
  llvm::Expected<std::vector<JournalEntry>> entries() const;

private:
  std::string Folder;
};

} // namespace xpgo

#endif
