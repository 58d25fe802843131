//===- FileHook.cpp - Linked unless the program wants no file -------------===//
//
// Instrumented objects refer to __llvm_profile_runtime. A program that defines
// it keeps this file out, and gets a profile only when it asks for one.
//
//===----------------------------------------------------------------------===//

#include "Lifetime.h"

extern "C" {
[[gnu::weak]] int __llvm_profile_runtime;
extern const bool __xpgo_records_in_file = true;
}

/// Brings the rest in.
[[gnu::used]] static const auto *const Rest = &__xpgo_runtime;
