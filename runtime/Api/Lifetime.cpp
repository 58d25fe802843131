//===- Lifetime.cpp - This binary's runtime, between loading and ending ---===//

#include "Lifetime.h"
#include "../Process/Fork.h"
#include "../Process/Peers.h"
#include "Hosting.h"
#include "Sampling.h"

extern "C" {
xpgo::runtime::Binary *__xpgo_runtime;
extern xpgo::format::ThreadSlot __xpgo_thread_slots[];
extern xpgo::format::Distances __xpgo_shared_distances;

/// FileHook.cpp defines it as true.
[[gnu::weak]] extern const bool __xpgo_records_in_file = false;
/// So does an instrumented object that calls one of the runtime's functions.
[[gnu::weak]] extern const bool __xpgo_is_controlled = false;

int __llvm_profile_dump();
uint64_t __llvm_profile_get_magic();
char *__llvm_profile_end_data();
}

/// Programs often refer to those functions weakly, which would not link them.
[[gnu::used]] static const struct {
  int (*File)() = __llvm_profile_dump;
  uint64_t (*Buffer)() = __llvm_profile_get_magic;
  char *(*Section)() = __llvm_profile_end_data;
} OneOfEachFile;

namespace xpgo::runtime {

static bool HasFinished;

void control(FunctionRef<void(Binary &)> Request) {
  Binary *Own = __atomic_load_n(&__xpgo_runtime, __ATOMIC_ACQUIRE);
  if (!Own)
    return;
  Exclusive Held(Own->Shared, Exclusive::Controlling);
  if (!Held || HasFinished)
    return;
  Own->Owners.survey(/*IsCallerRunning=*/Held.signals().mayBeInHandler());
  for (Shard &Each : Own->Shards)
    if (Each.use() != Shard::Vacant)
      Each.ensureMark();
  Request(*Own);
}

static void openProfile(Binary &Own) {
  Own.File.propose(FileName::usualPattern(), Own.Shared.StartFolder);
  Own.File.accept();
  bool IsOff = Own.Shape.isSampled() && !startSampling(Own.Shared.Said);
  bool WantsFile = __xpgo_records_in_file && !IsOff;
  if (WantsFile)
    Own.File.startRun(/*Afresh=*/true);
  if (!Own.Shape.numFunctions())
    return;
  if (WantsFile)
    Own.Profile.recordInFile();
  Shard *First = Own.Profile.start();
  if (First && Own.Shape.hasSharedCounters()) {
    First->share();
    Own.SharedShard = First;
    __xpgo_shared_distances = First->distances();
  }
  if (IsOff)
    Own.Profile.stop();
}

// Priority 0 is ahead of every constructor that a program may have, and after
// every destructor.

[[gnu::constructor(0)]] static void start() {
  SignalGuard Signals;
  LoadedBinary Loaded = LoadedBinary::holding(Records::anchor());
  Records Functions = Records::inSegment(Loaded.Segment);
  bool IsEmpty = Functions.Own.size() == 1 && !StockObjects::memorySize() &&
                 StockObjects::areReadable();
  if (IsEmpty && !Loaded.IsProgram)
    return;

  Binary *Own = nullptr;
  if (Process *Shared = findOrMakeProcess(Loaded)) {
    destroyUnloaded(*Shared);
    Exclusive Held(*Shared, Exclusive::Controlling);
    Own = Binary::create(
        *Shared, Loaded, Functions,
        {__xpgo_thread_slots, AreSectionsTouched, __xpgo_is_controlled});
    if (Own) {
      joinPeers(*Own);
      openProfile(*Own);
    }
  }
  if (!Own)
    return Warnings().say(Warnings::CannotWrite,
                          "cannot write a profile: out of memory");
  __atomic_store_n(&__xpgo_runtime, Own, __ATOMIC_RELEASE);
  becomeHost();
  watchForForks(Own->Shared);
}

/// A build's next step is to merge, which fails if there is no file. But one of
/// the wrong kind would spoil the profiles of the program's libraries.
static void writeEmptyProfile(Binary &Own) {
  bool IsAlone = Own.Shared.FirstBinary == &Own && !Own.Next;
  if (__xpgo_records_in_file && IsAlone && !Own.File.status().Exists)
    Own.Profile.write();
}

[[gnu::destructor(0)]] static void finish() {
  Binary *Own = __xpgo_runtime;
  if (!Own)
    return;
  SignalGuard Signals;
  Process &Shared = Own->Shared;
  // During exit, no library is unloaded.
  bool MayBeUnloaded = !Own->IsProgram && !Shared.IsExiting;
  if (MayBeUnloaded)
    stopWatchingForForks();
  Exclusive Held(Shared, Exclusive::Counting);
  // A child that ran no fork handler still has its parent's shards, or even its
  // memory.
  if (Held && Shared.Restarted == processId()) {
    Shared.IsExiting |= Own->IsProgram;
    Own->Owners.survey(/*IsCallerRunning=*/false);
    if (Own->Shape.numFunctions())
      Own->Profile.finish();
    else
      writeEmptyProfile(*Own);
    HasFinished = true;
  }
  if (MayBeUnloaded)
    leavePeers(*Own);
}

} // namespace xpgo::runtime
