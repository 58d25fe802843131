//===- ProfileVersion.h - What differs in LLVM's profile library ----------===//
//
// Every build reads the formats of all versions, and writes those of its own.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_PROFILEVERSION_H
#define XPGO_PROFILE_PROFILEVERSION_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

/// The bits of a hash that do not say what kind of record it belongs to.
constexpr uint64_t FunctionHashBits = (uint64_t{1} << 60) - 1;

/// Whether the hashes of Clang's front end use the other four bits too.
constexpr bool HasWideFrontEndHashes = XPGO_LLVM_MAJOR < 22;

/// llvm-cov 19 drops a function that the profile lacks if its last counter is
/// only on the false side of a branch.
constexpr bool CoverageOverlooksFalseSides = XPGO_LLVM_MAJOR < 20;

/// Of profiles from `-mllvm -pgo-instrument-loop-entries`.
constexpr uint64_t LoopEntriesFlag = uint64_t{1} << 55;
constexpr bool CanCountLoopEntries = XPGO_LLVM_MAJOR >= 20;
#if XPGO_LLVM_MAJOR >= 20
constexpr auto LoopEntriesKind =
    llvm::InstrProfKind::LoopEntriesInstrumentation;
#else
constexpr auto LoopEntriesKind = llvm::InstrProfKind::Unknown;
#endif

} // namespace xpgo

#endif
