// Calls the buffer functions with no C library. lit.local.cfg has what each profile must hold.
#include "board.h"
#include <stdint.h>

uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *Buffer);
void __llvm_profile_reset_counters(void);
int __llvm_profile_check_compatibility(const char *Buffer, uint64_t Size);
int __llvm_profile_merge_from_buffer(const char *Buffer, uint64_t Size);

#define KEEP __attribute__((noinline))
#define LEAF(Name)                                                                                 \
  KEEP void Name(void) { __asm__ volatile("" ::"r"(__COUNTER__)); }

LEAF(rare)
LEAF(common)
LEAF(seldom)
LEAF(often)

KEEP void pick(int Number) {
  if (Number % 4 == 0)
    rare();
  else
    common();
}

KEEP void dispatch(void (*Target)(void)) { Target(); }

/// A quarter of the rounds reach rare, and a tenth seldom.
KEEP void work(int Count) {
  for (int Round = 0; Round < Count; ++Round) {
    pick(Round);
    dispatch(Round % 10 ? often : seldom);
  }
}

#define REQUIRE(Condition)                                                                         \
  if (!(Condition))                                                                                \
  return __LINE__

enum { Capacity = 24 << 10, Guard = 0x5a };
static _Alignas(8) char First[Capacity], Later[Capacity];

static int snapshot(const char *Name, char *Buffer, size_t Size) {
  Buffer[Size] = Guard;
  if (__llvm_profile_write_buffer(Buffer) != 0 || Buffer[Size] != Guard)
    return 0;
  save(Name, Buffer, Size);
  return 1;
}

int firmware(void) {
  size_t Size = __llvm_profile_get_size_for_buffer();
  REQUIRE(Size + 1 < Capacity);

  work(1000);
  REQUIRE(snapshot("first.profraw", First, Size));

  // Writing takes nothing from the counts, and the buffer need not be aligned.
  work(200);
  REQUIRE(snapshot("more.profraw", Later + 1, Size));

  __llvm_profile_reset_counters();
  work(40);
  REQUIRE(snapshot("reset.profraw", Later, Size));

  REQUIRE(__llvm_profile_check_compatibility(First, Size) == 0);
  REQUIRE(__llvm_profile_merge_from_buffer(First, Size) == 0);
  REQUIRE(__llvm_profile_merge_from_buffer(First, Size / 2) != 0);
  First[0] ^= 1;
  REQUIRE(__llvm_profile_check_compatibility(First, Size) != 0);
  REQUIRE(__llvm_profile_merge_from_buffer(First, Size) != 0);
  work(20);
  REQUIRE(snapshot("merged.profraw", Later, Size));
  return 0;
}

// With the first profile, the branch has its weights and the hot target is called directly.
// CHECK:     define {{.*}} @pick({{.*}} !prof ![[ENTRIES:[0-9]+]]
// CHECK:     br i1 {{.*}} !prof ![[BRANCH:[0-9]+]]
// CHECK:     define {{.*}} @dispatch(
// CHECK:     icmp eq ptr {{.*}}, @often
// CHECK-DAG: ![[ENTRIES]] = !{!"function_entry_count", i64 1000}
// CHECK-DAG: ![[BRANCH]] = !{!"branch_weights", i32 250, i32 750}
