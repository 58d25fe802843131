//===- Gcov.cpp - What --coverage and -fprofile-arcs call -----------------===//
//
// Clang counts in plain arrays, and gives each object two functions: one hands
// its counters to llvm_gcda_*, and one clears them. This file calls them at
// exit, around fork and exec, and when the program asks.
//
// Each binary links its own copy. The copies find one list of objects through
// an ELF note, so that a request reaches the shared libraries too.
//
//===----------------------------------------------------------------------===//

#include "../Platform/Loader.h"
#include "../Platform/Signals.h"
#include "../Platform/Thread.h"
#include "GcdaFile.h"
#include <unistd.h>

// The type, 1, changes with the structures below.
XPGO_POINTER_NOTE(".note.xpgo.gcov", "xpgo-gcov", 1, __xpgo_gcov_process);

namespace xpgo::runtime {

struct GcovProcess;

struct GcovObject {
  void (*Write)();
  void (*Reset)();
  GcovProcess **Binary;
  GcovObject *Next;
  bool HasCountedRun;
};

struct GcovProcess : InOwnPages {
  Lock Guard;
  int GuardsProcess = 0;
  GcovObject *First = nullptr;
  Span<GcovObject> Spare;
  /// What is being written.
  GcovObject *Object = nullptr;
  GcdaFile *Output = nullptr;
  Warnings Told;
};

extern "C" {
[[gnu::used]] GcovProcess *__xpgo_gcov_process;
}

/// Its address stands for this binary.
static constexpr GcovProcess **ThisBinary = &__xpgo_gcov_process;

/// Also for a binary that has no counters, but asks the others for theirs.
[[gnu::constructor(0)]] static void joinProcess() {
  if (__xpgo_gcov_process)
    return;
  SignalGuard Signals;
  forEachNotedPointer("xpgo-gcov", 1, [](void *Found) {
    __xpgo_gcov_process = static_cast<GcovProcess *>(Found);
  });
  if (!__xpgo_gcov_process)
    __xpgo_gcov_process = new GcovProcess;
}

static void withProcess(FunctionRef<void(GcovProcess &)> Work) {
  GcovProcess *Shared = __xpgo_gcov_process;
  if (!Shared)
    return;
  SignalGuard Signals;
  // A thread of the parent may have held the lock at the fork.
  int Self = processId();
  if (__atomic_exchange_n(&Shared->GuardsProcess, Self, __ATOMIC_RELAXED) !=
      Self)
    Shared->Guard = {};
  Shared->Guard.acquire();
  Work(*Shared);
  Shared->Guard.release();
}

static void write(GcovProcess &Shared, GcovObject &Object) {
  Shared.Object = &Object;
  Object.Write();
  Object.HasCountedRun = true;
}

/// After every destructor that a program may have, also in dlclose.
[[gnu::destructor(0)]] static void leaveProcess() {
  withProcess([](GcovProcess &Shared) {
    for (GcovObject **Link = &Shared.First; GcovObject *Each = *Link;) {
      if (Each->Binary != ThisBinary) {
        Link = &Each->Next;
        continue;
      }
      write(Shared, *Each);
      *Link = Each->Next;
    }
  });
}

// NOLINTBEGIN(readability-identifier-naming): Clang chose these names.
extern "C" {

void llvm_gcov_init(void (*Write)(), void (*Reset)()) {
  joinProcess();
  withProcess([&](GcovProcess &Shared) {
    if (!Shared.Spare.size()) {
      constexpr size_t BatchSize = 1024;
      auto *Batch = reinterpret_cast<GcovObject *>(
          allocate(BatchSize * sizeof(GcovObject)));
      if (!Batch)
        return Shared.Told.say(Warnings::CannotWrite,
                               "cannot write gcov's counts: out of memory");
      Shared.Spare = {Batch, Batch + BatchSize};
    }
    *Shared.Spare.Begin = {Write, Reset, ThisBinary, Shared.First, false};
    Shared.First = Shared.Spare.Begin++;
  });
}

void __gcov_dump() {
  withProcess([](GcovProcess &Shared) {
    for (GcovObject *Each = Shared.First; Each; Each = Each->Next)
      write(Shared, *Each);
  });
}

void __gcov_reset() {
  withProcess([](GcovProcess &Shared) {
    for (GcovObject *Each = Shared.First; Each; Each = Each->Next)
      Each->Reset();
  });
}

/// Clang calls these two before an exec, and after one that failed.
void llvm_writeout_files() { __gcov_dump(); }
void llvm_reset_counters() { __gcov_reset(); }

/// Clang calls it in the place of fork. The counts so far are the parent's.
int __gcov_fork() {
  int Child = fork();
  if (Child == 0)
    __gcov_reset();
  return Child;
}

// An object's Write calls the rest, in this order.

void llvm_gcda_start_file(const char *Path, uint32_t Version,
                          uint32_t Checksum) {
  __xpgo_gcov_process->Output = new GcdaFile(Path, Version, Checksum);
}

void llvm_gcda_emit_function(uint32_t Number, uint32_t LineChecksum,
                             uint32_t GraphChecksum) {
  if (GcdaFile *Output = __xpgo_gcov_process->Output)
    Output->addFunction(Number, LineChecksum, GraphChecksum);
}

void llvm_gcda_emit_arcs(uint32_t NumCounters, uint64_t *Counters) {
  if (GcdaFile *Output = __xpgo_gcov_process->Output)
    Output->takeCounters({Counters, Counters + NumCounters});
}

void llvm_gcda_summary_info() {
  if (GcdaFile *Output = __xpgo_gcov_process->Output)
    Output->addRuns(!__xpgo_gcov_process->Object->HasCountedRun);
}

void llvm_gcda_end_file() {
  GcovProcess &Shared = *__xpgo_gcov_process;
  if (Shared.Output)
    Shared.Output->write(Shared.Told);
  delete Shared.Output;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)

} // namespace xpgo::runtime
