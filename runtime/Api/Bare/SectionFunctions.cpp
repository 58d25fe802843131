//===- SectionFunctions.cpp - Let a program read its own counts -----------===//
//
// Stock Clang keeps one set of counters, and these give its bounds. Here each
// thread has a set, so they give the bounds of a sum, which is brought up to
// date when the start of the counters or bitmaps is asked for. With no host,
// they give the sections themselves, and no records or names.
//
//===----------------------------------------------------------------------===//

#include "Host.h"

using namespace xpgo::format;
using namespace xpgo::runtime;

static Counts sum(bool Refreshes = false) {
  return host() ? host()->Inspect(Refreshes) : Counts();
}

static Span<char> region(Region Part, bool Refreshes) {
  Counts Sum = sum(Refreshes);
  RegionExtent Extent =
      (Sum ? Sum.layout().records() : Records::inSections()).Extents[Part];
  auto *Begin = reinterpret_cast<char *>(Extent.Begin + Sum.distanceTo(Part));
  return {Begin, Begin + Extent.Size};
}

static Span<char> records() {
  Counts Sum = sum();
  if (!Sum)
    return {};
  return {Sum.bytes() + Sum.layout().header().recordsOffset(),
          Sum.bytes() + Sum.layout().roomOffset()};
}

static Span<char> names() {
  Counts Sum = sum();
  if (!Sum)
    return {};
  return {Sum.bytes() + Sum.layout().header().namesOffset(),
          Sum.bytes() + Sum.layout().offsetOf(Values)};
}

extern "C" {

char *__llvm_profile_begin_counters() { return region(Counters, true).Begin; }
char *__llvm_profile_end_counters() { return region(Counters, false).End; }
char *__llvm_profile_begin_bitmap() { return region(Bitmaps, true).Begin; }
char *__llvm_profile_end_bitmap() { return region(Bitmaps, false).End; }
char *__llvm_profile_begin_data() { return records().Begin; }
char *__llvm_profile_end_data() { return records().End; }
char *__llvm_profile_begin_names() { return names().Begin; }
char *__llvm_profile_end_names() { return names().End; }

// xpgo keeps nothing of these kinds.
#define XPGO_EMPTY_SECTION(Name)                                               \
  char *__llvm_profile_begin_##Name() { return nullptr; }                      \
  char *__llvm_profile_end_##Name() { return nullptr; }
XPGO_EMPTY_SECTION(vnodes)
XPGO_EMPTY_SECTION(vtables)
XPGO_EMPTY_SECTION(vtabnames)
XPGO_EMPTY_SECTION(covinit)

size_t __llvm_profile_counter_entry_size() { return sizeof(uint64_t); }
uint8_t __llvm_profile_get_num_padding_bytes(uint64_t Size) {
  return -Size % 8;
}

#define XPGO_MEASURE(Name, Unit)                                               \
  uint64_t __llvm_profile_get_##Name(const char *Begin, const char *End) {     \
    return size_t(End - Begin) / (Unit);                                       \
  }
XPGO_MEASURE(num_data, sizeof(raw::Record))
XPGO_MEASURE(data_size, 1)
XPGO_MEASURE(num_counters, sizeof(uint64_t))
XPGO_MEASURE(counters_size, 1)
XPGO_MEASURE(num_bitmap_bytes, 1)
XPGO_MEASURE(name_size, 1)
XPGO_MEASURE(num_vtable, 1)
XPGO_MEASURE(vtable_section_size, 1)

const raw::Record *__llvm_profile_iterate_data(const raw::Record *Record) {
  return Record + 1;
}
}
