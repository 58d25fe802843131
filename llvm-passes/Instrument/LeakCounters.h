//===- LeakCounters.h - Count the calls that do not return ----------------===//

#ifndef XPGO_INSTRUMENT_LEAKCOUNTERS_H
#define XPGO_INSTRUMENT_LEAKCOUNTERS_H

#include "FunctionFlow.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/MapVector.h"

namespace xpgo {

class ReturnAnalysis;

class LeakCounters {
public:
  /// Chooses the places. The function must still be as \p Flow describes it.
  /// Without \p Returns, every call is taken to return.
  LeakCounters(const FunctionFlow &Flow, const ReturnAnalysis *Returns);

  /// The leak record, which has no keys if nothing can leak.
  const RecordShape &shape() const { return Shape; }

  /// Call it after the other counters have split their edges.
  void insert(llvm::GlobalVariable *Name) const;

private:
  struct Point {
    uint32_t Key;
    llvm::Instruction *Call;
    bool After;
  };
  struct Crossing {
    uint32_t Key;
    llvm::Instruction *Terminator;
    uint32_t Successor;
  };

  void surround(uint32_t Segment, llvm::ArrayRef<llvm::Instruction *> Calls);
  uint32_t indexOf(uint32_t Key) const;
  void insertCrossings(llvm::ArrayRef<Crossing> Crossings,
                       const MarkerBuilder &Markers) const;

  RecordShape Shape;
  std::vector<Point> Points;
  std::vector<Crossing> AfterTerminators;
  std::vector<Crossing> UncountableEdges;
};

} // namespace xpgo

#endif
