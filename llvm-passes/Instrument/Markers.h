//===- Markers.h - Instrumentation between placement and lowering ---------===//
//
// Placement leaves `llvm.instrprof.*` calls, as Clang's front end does. They
// stay in that form through the optimiser, and are lowered at its end: by then
// inlining is over, so a function looks for its thread's shard only once.
//
// A leak counter is an increment under the hash of the function's leak record.
// Its index need not be constant. An MC/DC test vector is an observed value.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_INSTRUMENT_MARKERS_H
#define XPGO_INSTRUMENT_MARKERS_H

#include "Instrument/RecordShape.h"
#include "llvm/IR/Instructions.h"
#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

/// The kind of value that is the number of a bit to set in the record's bitmap.
constexpr uint32_t TestVectorKind = llvm::IPVK_Last + 1;

/// Inserts the markers of one record.
class MarkerBuilder {
public:
  MarkerBuilder(llvm::GlobalVariable *Name, const RecordShape &Shape)
      : Name(Name), Shape(Shape) {}

  /// Adds \p Step, or 1 if it is null.
  void count(llvm::Instruction *Before, llvm::Value *Index,
             llvm::Value *Step = nullptr) const;
  void count(llvm::Instruction *Before, uint32_t Index,
             llvm::Value *Step = nullptr) const;
  void recordValue(llvm::Instruction *Before, llvm::InstrProfValueKind Kind,
                   uint32_t Site, llvm::Value *Observed) const;

private:
  llvm::GlobalVariable *Name;
  const RecordShape &Shape;
};

bool isMarker(const llvm::Instruction &I);
llvm::SmallVector<llvm::CallInst *> findMarkers(llvm::Function &F);

/// Tells the optimiser that \p Marker touches none of the program's memory.
void describeEffects(llvm::CallInst &Marker);
/// Makes the inliner decide as if \p Marker were not there.
void hideFromInliner(llvm::CallInst &Marker);

/// Whether \p I is a marker that adds 1 to a counter that is known.
bool isPlainIncrement(const llvm::Instruction &I);
/// Inserts a marker like the plain \p Increment, which adds \p Step instead.
void insertWithStep(const llvm::CallInst &Increment, llvm::Value *Step,
                    llvm::Instruction *Before);

/// The variable that holds the name of the function that \p Marker counts.
llvm::GlobalVariable *nameVariableOf(const llvm::CallInst &Marker);
RecordKey recordOf(const llvm::CallInst &Marker);

uint64_t constantOperand(const llvm::CallInst &Marker, unsigned Index);

/// Positions of the markers' operands.
namespace operand {
constexpr unsigned Hash = 1;
constexpr unsigned Size = 2; ///< Of an increment or of MC/DC parameters.
constexpr unsigned Index = 3;
constexpr unsigned Step = 4;
constexpr unsigned Observed = 2;
constexpr unsigned ValueKind = 3;
constexpr unsigned Site = 4;
constexpr unsigned FirstBit = 2;
constexpr unsigned TestVector = 3;
} // namespace operand

} // namespace xpgo

#endif
