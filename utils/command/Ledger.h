//===- Ledger.h - What has been collected from each raw file --------------===//
//
// Only its own thread may change a live counter. So the raw files are left as
// they are, and a ledger keeps what each one held when it was last collected.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_LEDGER_H
#define XPGO_UTILS_LEDGER_H

#include "Profile/ProfileSum.h"
#include <map>

namespace xpgo {

class Ledger {
public:
  /// For the raw files in the folder \p Input. It lies in \p Place, or beside
  /// that folder if \p Place is empty.
  static llvm::Expected<Ledger> open(llvm::StringRef Input,
                                     const std::string &Place);

  /// Adds what \p File has counted since the last save() to \p Gain.
  llvm::Error take(const std::string &File, ProfileSum &Gain);
  /// Records what was taken, and forgets the files that take() was not given.
  llvm::Error save() const;

private:
  explicit Ledger(std::string Folder) : Folder(std::move(Folder)) {}

  std::string Folder;
  /// What to write, by path. Null for a raw file that could not be read.
  std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> Entries;
};

} // namespace xpgo

#endif
