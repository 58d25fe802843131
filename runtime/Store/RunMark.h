//===- RunMark.h - Remember which files this run has started --------------===//
//
// A run starts a file afresh, but a library that it loads or a program that it
// runs must not do so again. Stock Clang's runtime says that with a variable in
// the environment, and truncates its file if that is unset, which would be a
// SIGBUS for a program that has it mapped. So xpgo sets the same variable, and
// lists hashes of the paths in it.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_STORE_RUNMARK_H
#define XPGO_RUNTIME_STORE_RUNMARK_H

namespace xpgo::runtime {

/// Returns false if this process or an ancestor has marked \p Path already. It
/// needs a SignalGuard.
bool markAsStarted(const char *Path);
bool isAnyMarked();

} // namespace xpgo::runtime

#endif
