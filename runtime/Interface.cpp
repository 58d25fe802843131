//===- Interface.cpp - The functions that programs call -------------------===//
//
// The names and meanings are those of compiler-rt. As there, they act on the
// binary that calls them, and a result of 0 is success.
//
//===----------------------------------------------------------------------===//

#include "Fingerprints.h"
#include "Runtime.h"
#include <stdio.h>
#include <string.h>

using namespace xpgo::runtime;

template <typename Method, typename... Arguments>
static void run(Method Action, Arguments... Given) {
  if (Runtime *Started = Runtime::get())
    (Started->*Action)(Given...);
}

template <typename Method, typename... Arguments>
static int statusOf(Method Action, Arguments... Given) {
  Runtime *Started = Runtime::get();
  return Started && (Started->*Action)(Given...) ? 0 : -1;
}

extern "C" {

int __llvm_profile_is_continuous_mode_enabled() {
  return Runtime::get() && Runtime::get()->fileName().isContinuous();
}

void __llvm_profile_set_filename(const char *Pattern) {
  if (!__llvm_profile_is_continuous_mode_enabled())
    run(&Runtime::rename, Pattern);
}

/// It always merges. Null goes back to the usual name.
int __llvm_profile_set_file_object(FILE *Stream, int /*EnableMerge*/) {
  if (!Stream)
    run(&Runtime::rename, nullptr);
  else if (fileno(Stream) < 0 || fflush(Stream) != 0)
    return 1;
  else
    run(&Runtime::redirect, fileno(Stream));
  return 0;
}

/// The caller frees it.
const char *__llvm_profile_get_filename() {
  return strdup(Runtime::get() ? Runtime::get()->fileName().spelling() : "");
}

/// The folder, with its slash.
const char *__llvm_profile_get_path_prefix() {
  const char *Name =
      Runtime::get() ? Runtime::get()->fileName().spelling() : "";
  const char *Slash = strrchr(Name, '/');
  return strndup(Name, Slash ? Slash + 1 - Name : 0);
}

void __llvm_profile_reset_counters() { run(&Runtime::reset); }

int __llvm_profile_write_file() { return statusOf(&Runtime::write); }

int __llvm_profile_dump() { return statusOf(&Runtime::dump); }

void __llvm_profile_set_dumped() { run(&Runtime::stopWriting); }

/// For programs that define __llvm_profile_runtime, and so start with no file.
void __llvm_profile_initialize_file() { __llvm_profile_set_filename(nullptr); }

int __llvm_profile_register_write_file_atexit() {
  run(&Runtime::startWriting);
  return 0;
}

void __llvm_profile_initialize() {
  __llvm_profile_register_write_file_atexit();
  __llvm_profile_initialize_file();
}

uint64_t __llvm_profile_get_magic() { return raw::Magic; }

uint64_t __llvm_profile_get_version() {
  return Runtime::get() ? Runtime::get()->layout().header().Version
                        : raw::Version;
}

uint64_t __llvm_profile_get_size_for_buffer() {
  Runtime *Started = Runtime::get();
  return Started ? Started->layout().size() +
                       Fingerprints::sizeFor(Started->layout())
                 : 0;
}

int __llvm_profile_write_buffer(char *Buffer) {
  return statusOf(&Runtime::writeBuffer, Buffer);
}

int __llvm_profile_check_compatibility(const char *Buffer, uint64_t Size) {
  return -statusOf(&Runtime::isCompatible, Buffer, Size);
}

int __llvm_profile_merge_from_buffer(const char *Buffer, uint64_t Size) {
  return -statusOf(&Runtime::addBuffer, Buffer, Size);
}
}
