//===- Specialization.h - Copy functions as the training build did --------===//
//
// Before it places counters, LLVM copies a large function for each constant
// argument that it profits from. But it does not in a compile for LTO. A
// profile of the copies would not fit there, so such a compile makes them too.
//
// The profile has `f.specialized.1`, unless that was inlined before it got
// counters. So a training build also gets an empty function to stand for it.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_SPECIALIZATION_H
#define XPGO_SPECIALIZATION_H

#include "Options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace xpgo {

/// Adds those empty functions, for the copies that \p M has now.
void markSpecializedFunctions(llvm::Module &M);

/// Whether the build that trained the profile copied a function of \p M.
bool wasSpecializedInTraining(const llvm::Module &M, const Options &Config);

} // namespace xpgo

#endif
