//===- MachineSteps.h - Tune hot functions in the code generator ----------===//

#ifndef XPGO_TUNE_MACHINESTEPS_H
#define XPGO_TUNE_MACHINESTEPS_H

namespace xpgo {

/// Adds xpgo's steps to every code generator that this process sets up from now
/// on. They touch only the functions that TunePass has marked.
void scheduleMachineSteps();

} // namespace xpgo

#endif
