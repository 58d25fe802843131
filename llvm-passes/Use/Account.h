//===- Account.h - How much of the profile applied to one file ------------===//

#ifndef XPGO_USE_ACCOUNT_H
#define XPGO_USE_ACCOUNT_H

#include "llvm/ADT/StringRef.h"
#include <array>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace xpgo {

enum class Fit : uint8_t { Exact, Matched, Lost };

/// Gives a remark for each function, and one for the file.
class Account {
public:
  explicit Account(const llvm::Module &M) : M(M) {}

  /// \p Weight is the sum of the counters of the record named \p ProfileName.
  void note(const llvm::Function &F, Fit Outcome, llvm::StringRef ProfileName,
            uint64_t Weight);
  void close() const;

private:
  struct Tally {
    uint64_t Functions = 0;
    uint64_t Weight = 0;
  };
  const Tally &tally(Fit Outcome) const {
    return Tallies[static_cast<size_t>(Outcome)];
  }

  const llvm::Module &M;
  std::array<Tally, 3> Tallies;
  const llvm::Function *First = nullptr;
  const llvm::Function *HeaviestLost = nullptr;
  uint64_t HeaviestLostWeight = 0;
};

} // namespace xpgo

#endif
