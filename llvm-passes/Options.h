//===- Options.h - xpgo's own options -------------------------------------===//

#ifndef XPGO_OPTIONS_H
#define XPGO_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace xpgo {

enum class CounterMode : uint8_t { Thread, Atomic, Relaxed, Sampled };

/// Parsed from the plugin's arguments or a pass's parameters.
struct Options {
  std::optional<CounterMode> Counters; ///< counters=MODE
  std::string Profile;                 ///< profile=FILE
  std::string Remapping;               ///< remapping=FILE
  std::string Output;                  ///< output=PATTERN
  bool ContextSensitive = false;       ///< context-sensitive
  bool PartialTraining = false;        ///< partial-training
  bool ProfileChecked = false;         ///< profile-checked
  bool FunctionSections = true;        ///< function-sections=true|false
  bool CheckABI = false;               ///< check-abi
  bool Tune = true;                    ///< tune=true|false
  bool BeforeLink = false;             ///< LTO will optimise it again.
  bool AfterLink = false;              ///< In an LTO back end.
  bool Optimizes = true;               ///< Not at -O0.

  bool sharesCounters() const {
    return Counters == CounterMode::Atomic || Counters == CounterMode::Relaxed;
  }
  bool samples() const { return Counters == CounterMode::Sampled; }
  /// In a build that uses a profile. Clang takes only one of the two flags, so
  /// the driver passes on -fprofile-generate as output=.
  bool samplesNextProfile() const { return samples() && !Output.empty(); }
};

/// What -fprofile-continuous makes of -fprofile-instr-generate's file.
inline std::string continuousPattern(llvm::StringRef Given) {
  return ("%c" + (Given.empty() ? "default.profraw" : Given)).str();
}

/// Leaves options in \p M, where LTO back ends find them too.
void recordOptions(llvm::Module &M, llvm::ArrayRef<std::string> Arguments);
std::vector<std::string> recordedOptions(const llvm::Module &M);

/// Where options were written. Clang has flags of its own for some of them.
enum class OptionSource : uint8_t { Plugin, Pass };

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> Arguments,
                                     OptionSource Source);

} // namespace xpgo

#endif
