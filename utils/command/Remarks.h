//===- Remarks.h - What the passes said during a build --------------------===//

#ifndef XPGO_UTILS_REMARKS_H
#define XPGO_UTILS_REMARKS_H

#include "Journal.h"
#include <set>

namespace xpgo {

/// How a function's record applied, from worst to best.
enum class Fit : uint8_t { Lost, Matched, Exact };

struct Promotion {
  std::string Caller; ///< Both are symbols.
  std::string Target;
  std::string Place; ///< FILE:LINE:COLUMN, if known.
  uint64_t Count = 0;
  uint64_t Total = 0; ///< The calls there that no earlier promotion took.
};

/// A function that the build compiled, once for all the copies of an inline
/// one.
struct Definition {
  std::string Symbol;
  std::string File; ///< Absolute, but for a prefix map outside a journal.
  std::string FileInPlace; ///< As an Action spells it.
  unsigned Line = 0;
  /// Nothing if the profile does not have the function.
  std::optional<Fit> Outcome;
  /// Several programs may each have a `main`, so a record of the profile is
  /// known by its name and its weight.
  std::string ProfileName;
  uint64_t Weight = 0;
  std::string LineCounts;      ///< `LINE:COUNT ...`, if it is hot.
  std::vector<unsigned> Units; ///< In Remarks::Units.
};

/// Something that xpgo did to the code, or could not do.
struct Action {
  std::string Symbol; ///< Of the function that the code was in by then.
  std::string File;
  unsigned Line = 0;
  std::string Text;

  auto key() const { return std::tie(File, Line, Symbol, Text); }
  bool operator<(const Action &Other) const { return key() < Other.key(); }
};

struct Remarks {
  /// Reads optimisation records in YAML. Folders are searched for them.
  static llvm::Expected<Remarks> read(llvm::ArrayRef<std::string> Paths);

  /// \p Name as a record gives it back: YAML ends it at a byte that is not
  /// UTF-8.
  static std::string spelling(llvm::StringRef Name);

  /// The profile is known to hold programs that the build does not make.
  bool IsPartial = false;
  /// The records' paths. Each is from one run of the compiler or the linker.
  std::vector<std::string> Units;
  /// Empty unless xpgo ran the build.
  std::vector<JournalEntry> Entries;
  std::vector<Definition> Definitions; ///< In order of file and line.
  std::set<Action> Actions;
  /// Heaviest first. An inline function's appear once, not for every file.
  std::vector<Promotion> Promotions;
};

} // namespace xpgo

#endif
