//===- Hook.cpp - What instrumented objects refer to ----------------------===//
//
// On Linux, Api/FileHook.cpp takes the place of this file.
//
//===----------------------------------------------------------------------===//

#ifndef __linux__
extern "C" {
[[gnu::weak]] int __llvm_profile_runtime;
}
#endif
