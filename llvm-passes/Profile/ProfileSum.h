//===- ProfileSum.h - Add profiles together -------------------------------===//

#ifndef XPGO_PROFILE_PROFILESUM_H
#define XPGO_PROFILE_PROFILESUM_H

#include "Profile/RawReader.h"
#include "Profile/TextProfile.h"

namespace xpgo {

class ProfileSum {
public:
  /// Adds all that is intact in a file of any format.
  Damage addFile(SparseFile &File);
  void add(ProfileSum &&Other) { Table.add(std::move(Other.Table)); }

  bool empty();
  /// Whether any function in it ran.
  bool hasCounts();
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  write(WarningHandler Warn);

private:
  llvm::Error addAnyFormat(SparseFile &File, Damage &Found);
  llvm::Error addIndexed(llvm::StringRef Bytes, Damage &Found);
  llvm::Error addText(llvm::StringRef Bytes, Damage &Found);
  void addFunction(std::vector<llvm::NamedInstrProfRecord> Records,
                   llvm::InstrProfKind Kind, Damage &Found);
  void leaveOut(llvm::StringRef Name, llvm::Error Reason, Damage &Found);

  FunctionTable Table;
  RawReader Raw{Table};
};

} // namespace xpgo

#endif
