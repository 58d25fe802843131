//===- Targets.h - Name the function at an address ------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_TARGETS_H
#define XPGO_RUNTIME_PROCESS_TARGETS_H

#include "../Counts/Counts.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {

struct Process;

/// The functions of one binary that an indirect call may reach.
class Targets {
public:
  explicit Targets(const Layout &Shape);

  bool isMissing() const { return Table.isMissing(); }
  /// Null if it is not one of them. It needs no lock.
  const FunctionRecord *find(uintptr_t Address) const;

private:
  const format::TargetRecord &target(uint32_t Number) const;
  uint32_t &entryFor(uintptr_t Address) const;

  const Records &Functions;
  uint32_t Bits; ///< 0 if it needs no table.
  Pages Table;   ///< Of the targets' numbers, which start at 1.
};

/// The id in \p Shard of another binary's function, or 0 if it cannot have one.
/// It needs the process's lock.
uint32_t identifyForeign(Process &Shared, Counts Shard, uintptr_t Address);

} // namespace xpgo::runtime

#endif
