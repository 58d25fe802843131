//===- BufferFunctions.cpp - Reset counts, and keep them in memory --------===//
//
// The names and meanings are those of compiler-rt. As there, they act on the
// binary that calls them, and a result of 0 is success.
//
//===----------------------------------------------------------------------===//

#include "../../Counts/Buffers.h"
#include "../../Counts/Transfer.h"
#include "Host.h"

using namespace xpgo::format;
using namespace xpgo::runtime;

static Layout currentLayout() {
  return host() ? host()->Shape() : Layout(Records::inSections(), {});
}

// With no memory for a table, targets are searched for.

static bool addSectionsTo(Counts Sum) {
  const Records &Functions = Sum.layout().records();
  auto IdOf = [&](uintptr_t Address) -> uintptr_t {
    for (const TargetRecord &Target : Functions.Targets)
      if (Target.Address == Address)
        return Functions.idOf(Target.function());
    return 0;
  };
  Transfer Copy(Counts::inSections(Sum.layout()), {}, Sum, Transfer::Keep);
  Copy.Translate = IdOf;
  Copy.all();
  return true;
}

static void addToSections(Counts Shard, Counts Baseline) {
  const Records &Functions = Shard.layout().records();
  auto AddressOf = [&](uintptr_t Id) -> uintptr_t {
    for (const TargetRecord &Target : Functions.Targets)
      if (Target.Address && Functions.idOf(Target.function()) == Id)
        return Target.Address;
    return 0;
  };
  Transfer Copy(Shard, Baseline, Counts::inSections(Shard.layout()),
                Transfer::Keep);
  Copy.Translate = AddressOf;
  Copy.all();
  AreSectionsTouched = true;
}

static bool takeBuffer(const char *Buffer, uint64_t Size, bool Adds) {
  Span<const char> Bytes = {Buffer, Buffer + Size};
  if (host())
    return host()->TakeBuffer(Bytes, Adds);
  return reinterpret_cast<uintptr_t>(Buffer) % 8 == 0 &&
         readBuffer(currentLayout(), Bytes, [&](Counts Shard, Counts Baseline) {
           if (Adds)
             addToSections(Shard, Baseline);
         });
}

extern "C" {

uint64_t __llvm_profile_get_magic() { return raw::Magic; }

uint64_t __llvm_profile_get_version() {
  return currentLayout().header().Version;
}

void __llvm_profile_reset_counters() {
  if (host())
    return host()->Reset();
  // This also serves start-up code that does not clear these sections.
  for (const RegionExtent &Extent : Records::inSections().Extents)
    fillBytes(reinterpret_cast<void *>(Extent.Begin), 0, Extent.SectionSize);
}

uint64_t __llvm_profile_get_size_for_buffer() {
  return bufferSize(currentLayout());
}

int __llvm_profile_write_buffer(char *Buffer) {
  auto Fill = [](Counts Sum) {
    return host() ? host()->AddTo(Sum) : addSectionsTo(Sum);
  };
  return writeBuffer(currentLayout(), Buffer, Fill) ? 0 : -1;
}

int __llvm_profile_check_compatibility(const char *Buffer, uint64_t Size) {
  return !takeBuffer(Buffer, Size, /*Adds=*/false);
}

int __llvm_profile_merge_from_buffer(const char *Buffer, uint64_t Size) {
  return !takeBuffer(Buffer, Size, /*Adds=*/true);
}

/// Only stock's continuous mode needs to be told.
void __llvm_profile_set_page_size(unsigned) {}
}
