//===- Damage.h - What is wrong with one profile file ---------------------===//

#ifndef XPGO_PROFILE_DAMAGE_H
#define XPGO_PROFILE_DAMAGE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace xpgo {

using WarningHandler = llvm::function_ref<void(const llvm::Twine &)>;

/// Each \p Reason is a clause about the file, such as "it is cut short".
class Damage {
public:
  void leaveOutBytes(uint64_t Size, llvm::Error Reason);
  void leaveOutFunction(llvm::StringRef Name, llvm::Error Reason);
  /// For damage whose cost is not known, or is less than a function.
  void note(llvm::Error Reason);

  bool empty() const { return FirstReason.empty(); }
  llvm::StringRef firstReason() const { return FirstReason; }
  void report(llvm::StringRef Path, uint64_t FileSize,
              WarningHandler Warn) const;

private:
  std::string describe(llvm::Error Reason);

  std::string FirstReason, BytesReason, Note;
  uint64_t Bytes = 0;
  llvm::StringSet<> Functions;
  /// The first few functions, each with its reason.
  std::vector<std::pair<std::string, std::string>> Examples;
};

} // namespace xpgo

#endif
