//===- FileHook.cpp - Linked unless the program wants no file -------------===//
//
// Instrumented objects refer to __llvm_profile_runtime. A program that defines
// it keeps this file out, and gets a profile only when it asks for one.
//
//===----------------------------------------------------------------------===//

extern "C" {
[[gnu::weak]] int __llvm_profile_runtime;
extern const bool __xpgo_writes_file = true;
}

/// Brings the rest in, for a program of stock Clang's objects.
extern "C" void __xpgo_attach_thread();
[[gnu::used]] static void (*const Core)() = __xpgo_attach_thread;
