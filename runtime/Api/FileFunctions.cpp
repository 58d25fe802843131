//===- FileFunctions.cpp - Let a program name and write its profile -------===//
//
// The names and meanings are those of compiler-rt. As there, they act on the
// binary that calls them, and a result of 0 is success.
//
//===----------------------------------------------------------------------===//

#include "Lifetime.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

using namespace xpgo::runtime;

/// Null means the usual name.
static void changeName(const char *Pattern, Recorder::NameKind Kind) {
  control([&](Binary &Own) {
    if (Own.File.isContinuous())
      return;
    if (!Pattern || !*Pattern)
      return Own.Profile.rename(FileName::usualPattern(),
                                Own.Shared.StartFolder, Kind);
    Pages Memory(sizeof(PathText));
    if (Memory.isMissing())
      return Own.File.complain(ENOMEM);
    auto &Current = *reinterpret_cast<PathText *>(Memory.Bytes);
    findCurrentFolder(Current);
    Own.Profile.rename(Pattern, Current, Kind);
  });
}

static const char *currentName() {
  control([](Binary &Own) { Own.Profile.leaveParentsFile(); });
  return __xpgo_runtime ? __xpgo_runtime->File.name().spelling() : "";
}

static char *copyText(char *To, const char *From, size_t Length) {
  copyBytes(To, From, Length);
  To[Length] = '\0';
  markInitialized(To, Length + 1);
  return To;
}

static int writeProfile(bool ThenStops) {
  bool Done = false;
  control([&](Binary &Own) {
    Done = Own.Profile.write();
    if (ThenStops)
      Own.Profile.stop();
  });
  return Done ? 0 : -1;
}

extern "C" {

/// Instrumented code calls it before setuid, chroot and the like.
void __xpgo_keep_profiles_open() {
  Binary *Own = __atomic_load_n(&__xpgo_runtime, __ATOMIC_ACQUIRE);
  if (!Own)
    return;
  if (Exclusive Held(Own->Shared, Exclusive::Counting); Held)
    forEachLoadedBinary(Own->Shared,
                        [](Binary &Each) { Each.File.keepOpen(); });
}

int __llvm_profile_is_continuous_mode_enabled() {
  return __xpgo_runtime && __xpgo_runtime->File.isContinuous();
}

void __llvm_profile_enable_continuous_mode() {
  control([](Binary &Own) { Own.File.setContinuous(true); });
}

void __llvm_profile_disable_continuous_mode() {
  control([](Binary &Own) { Own.File.setContinuous(false); });
}

void __llvm_profile_set_filename(const char *Pattern) {
  changeName(Pattern, Recorder::Continued);
}

/// It always merges. Null goes back to the usual name.
int __llvm_profile_set_file_object(FILE *Stream, int /*EnableMerge*/) {
  if (!Stream)
    changeName(nullptr, Recorder::Continued);
  else if (fileno(Stream) < 0 || fflush(Stream) != 0)
    return 1;
  else // Opened anew, it has locks and a position of its own.
    changeName(pathOfDescriptor(fileno(Stream)).text(), Recorder::Descriptor);
  return 0;
}

/// The caller frees it.
const char *__llvm_profile_get_filename() {
  const char *Name = currentName();
  auto *Copy = static_cast<char *>(malloc(lengthOf(Name) + 1));
  return Copy ? copyText(Copy, Name, lengthOf(Name)) : "";
}

/// The folder, with its slash. It stays the runtime's.
const char *__llvm_profile_get_path_prefix() {
  static char Prefix[sizeof(PathText)];
  const char *Name = currentName();
  return copyText(Prefix, Name, folderLength(Name));
}

int __llvm_profile_write_file() { return writeProfile(/*ThenStops=*/false); }

int __llvm_profile_dump() { return writeProfile(/*ThenStops=*/true); }

void __llvm_profile_set_dumped() {
  control([](Binary &Own) { Own.Profile.stop(); });
}

/// For programs that define __llvm_profile_runtime, and so start with no file.
void __llvm_profile_initialize_file() { changeName(nullptr, Recorder::Fresh); }

int __llvm_profile_register_write_file_atexit() {
  control([](Binary &Own) { Own.Profile.recordInFile(); });
  return 0;
}

void __llvm_profile_initialize() {
  __llvm_profile_register_write_file_atexit();
  __llvm_profile_initialize_file();
}

void __llvm_profile_set_dir_mode(unsigned Rights) { FolderRights = Rights; }

unsigned __llvm_profile_get_dir_mode() { return FolderRights; }

void __llvm_profile_recursive_mkdir(char *Path) {
  SignalGuard Signals;
  makeFolders(Path);
}
}
