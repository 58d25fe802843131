//===- RecordShape.h - The size of a profile record -----------------------===//
//
// The optimiser may delete any marker, or the whole function, but the record
// must keep its size. So shapes are noted in the module before it runs.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_INSTRUMENT_RECORDSHAPE_H
#define XPGO_INSTRUMENT_RECORDSHAPE_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace xpgo {

/// A function's profile name and a hash.
using RecordKey = std::pair<llvm::StringRef, uint64_t>;

struct RecordShape {
  /// Other objects may hold the same record if they may hold the function.
  enum SharingKind : uint8_t { Local, LocalInOwnSection, Comdat };

  static RecordShape of(llvm::Function &F, RecordKey Key);

  RecordKey key() const { return {Name, Hash}; }
  bool holdsLeaks() const { return !LeakKeys.empty(); }

  llvm::StringRef Name;
  uint64_t Hash = 0;
  llvm::Function *Owner = nullptr; ///< Null once it has been deleted.
  SharingKind Sharing = Local;
  uint32_t NumCounters = 0;
  uint32_t NumBitmapBytes = 0;
  uint32_t NumCallSites = 0;
  uint32_t NumSizeSites = 0;
  uint32_t CountdownBits = 0; ///< See format::countdownsSize. It is not noted.
  std::vector<uint32_t> LeakKeys;
  llvm::StringRef Fingerprint; ///< Encoded; it may be empty.
};

/// A leak record must follow its function's main record.
void noteShape(llvm::Module &M, const RecordShape &Shape);
std::vector<RecordShape> notedShapes(const llvm::Module &M);
void forgetShapes(llvm::Module &M);

} // namespace xpgo

#endif
