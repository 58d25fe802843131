//===- Workspace.h - What a build needs from xpgo, kept between runs ------===//

#ifndef XPGO_UTILS_WORKSPACE_H
#define XPGO_UTILS_WORKSPACE_H

#include "Installation.h"
#include "Journal.h"
#include "Supervisor.h"
#include "llvm/Support/raw_ostream.h"

namespace xpgo {

/// One of the user's commands ran, and failed.
struct StepFailure : llvm::ErrorInfo<StepFailure, llvm::StringError> {
  explicit StepFailure(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
  static inline char ID = 0;
};

/// A StepFailure that names \p Step and \p Script, unless \p Status is 0.
llvm::Error checkStatus(llvm::StringRef Step, llvm::StringRef Script,
                        int Status);

/// The cache's folder for the working folder and one target. It holds the
/// scripts that CC and CXX name. CMake, Meson and configure remember those
/// paths, so they never change: each step rewrites the scripts instead. Outside
/// a run they add the flags that the last run kept, or none.
class Workspace {
public:
  /// Fails while another xpgo has it open. \p Runner becomes `$RUN`.
  static llvm::Expected<Workspace>
  open(const Installation &Install, const Target &For, llvm::StringRef Runner);

  Workspace(Workspace &&) = default;
  ~Workspace();

  /// Holds the working folder's workspaces.
  static llvm::Expected<std::string> projectFolder();
  /// Where the working folder's last build with \p Profile left its remarks.
  static llvm::Expected<std::string> savedRemarks(llvm::StringRef Profile);

  /// Makes CC and CXX add \p Flags until this run ends, and starts a new
  /// journal.
  llvm::Error setFlags(const Command &Flags) const;
  void setVariable(llvm::StringRef Name, llvm::StringRef Value) {
    Environment.push_back((Name + "=" + Value).str());
  }
  /// What to say if xpgo is interrupted or killed while a step runs.
  void setLastNotes(std::vector<std::string> Notes) {
    LastNotes = std::move(Notes);
  }
  /// Each of \p Variables is NAME=VALUE.
  Supervised startShell(llvm::StringRef Script, Supervised::Kind Mode,
                        const Command &Variables = {}) const;
  /// Runs \p Script in the shell. Fails with \p Step in its message.
  llvm::Error runShell(llvm::StringRef Step, llvm::StringRef Script) const;
  /// Keeps the journal's remarks, for a later `xpgo report` on \p Profile.
  llvm::Error saveRemarks(llvm::StringRef Profile) const;

  /// Ends a run that succeeded: from now on CC and CXX use \p Profile.
  llvm::Error keepProfile(llvm::StringRef Profile, bool WholeProgram,
                          Command Flags = {}) const;
  /// Likewise, but from now on they add \p Flags.
  llvm::Error keepFlags(const Command &Flags) const;
  /// Whether the last run succeeded, and kept \p Flag.
  bool keeps(llvm::StringRef Flag) const;

  Journal journal() const { return Journal(path("journal")); }
  std::string rawProfiles() const { return path("raw"); }
  std::string clientProfiles() const { return path("clients"); }
  /// The NAME=VALUE that makes programs write their profiles in \p Folder.
  static std::string variableToCountIn(llvm::StringRef Folder);
  /// rawProfiles(), as the start of a pattern for LLVM_PROFILE_FILE.
  std::string rawPattern() const;
  std::string path(llvm::StringRef Name) const {
    return Folder + "/" + Name.str();
  }

private:
  Workspace(Installation Install, Target For)
      : Install(std::move(Install)), For(std::move(For)) {}

  llvm::Error lock();
  void discardUnfinishedBuild() const;
  llvm::Error prepareEnvironment(llvm::StringRef Runner);
  std::string compiler(bool ForCXX) const {
    return path(ForCXX ? "bin/xpgo-step-clang++" : "bin/xpgo-step-clang");
  }

  Installation Install;
  Target For;
  std::string Folder;
  Command Environment; ///< NAME=VALUE, on top of this process's.
  std::vector<std::string> LastNotes;
  std::unique_ptr<llvm::raw_fd_ostream> LockFile;
  std::unique_ptr<llvm::raw_fd_ostream>
      RunningFile; ///< The scripts test its lock.
};

} // namespace xpgo

#endif
