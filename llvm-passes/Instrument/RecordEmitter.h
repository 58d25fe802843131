//===- RecordEmitter.h - Give records their space and descriptors ---------===//

#ifndef XPGO_INSTRUMENT_RECORDEMITTER_H
#define XPGO_INSTRUMENT_RECORDEMITTER_H

#include "Instrument/RecordShape.h"
#include "Options.h"
#include "runtime/Format.h"
#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Constant;
class GlobalVariable;
} // namespace llvm

namespace xpgo {

/// A place in one of the regions.
struct Location {
  format::Region Region = format::Counters;
  llvm::GlobalVariable *Block = nullptr;
  uint64_t Offset = 0;

  Location operator+(uint64_t Bytes) const {
    return {Region, Block, Offset + Bytes};
  }
  llvm::Constant *inSection() const;
};

struct EmittedRecord {
  const RecordShape *Shape = nullptr;
  llvm::Constant *Descriptor = nullptr; ///< Its format::FunctionRecord.
  std::array<Location, format::NumRegions> Start;

  Location counter(uint32_t Index) const;
  /// Also where a leak record's counters start.
  Location sizeSite(uint32_t Site) const;
};

/// The size of a format::CallCache on the target.
uint64_t callCacheSize(const llvm::Module &M);

using EmittedRecords = llvm::DenseMap<RecordKey, EmittedRecord>;

EmittedRecords emitRecords(llvm::Module &M, llvm::ArrayRef<RecordShape> Shapes,
                           const Options &Config);

} // namespace xpgo

#endif
