//===- ProfileSum.h - Add profiles together -------------------------------===//

#ifndef XPGO_PROFILE_PROFILESUM_H
#define XPGO_PROFILE_PROFILESUM_H

#include "Profile/ProfileFiles.h"
#include "Profile/RawReader.h"
#include "Profile/TextProfile.h"

namespace xpgo {

class ProfileSum {
public:
  /// Adds all that is intact in a file of any format.
  Damage addFile(SparseFile &File);
  void add(ProfileSum &&Other);
  void multiply(uint64_t Factor);
  FunctionTable &table() { return Table; }

  /// From now on, raw profiles only count once joinBinaries has shown them to
  /// \p Visitor.
  void keepBinariesApart(BinaryVisitor Visitor) { Visit = Visitor; }
  void joinBinaries();

  /// Both also go by what a visitor has taken out.
  bool empty();
  /// Whether any function in it ran.
  bool hasCounts();
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
  write(WarningHandler Warn);

private:
  struct Binary {
    std::string BuildID;
    FunctionTable Table;
    RawReader Raw{Table};
  };

  void addByBinary(SparseFile &File, llvm::ArrayRef<RawPiece> Pieces,
                   Damage &Found);
  void addTable(FunctionTable &&Other);
  llvm::Error addAnyFormat(SparseFile &File, Damage &Found);
  llvm::Error addIndexed(llvm::StringRef Bytes, Damage &Found);
  llvm::Error addText(llvm::StringRef Bytes, Damage &Found);
  void addFunction(std::vector<llvm::NamedInstrProfRecord> Records,
                   llvm::InstrProfKind Kind, Damage &Found);
  void leaveOut(llvm::StringRef Name, llvm::Error Reason, Damage &Found);

  FunctionTable Table;
  RawReader Raw{Table};
  BinaryVisitor Visit;
  /// By xpgo's signature, or for stock Clang's profiles, by build ID.
  std::map<std::pair<uint64_t, std::string>, Binary> Apart;
  bool HadRecords = false, HadCounts = false;
};

} // namespace xpgo

#endif
