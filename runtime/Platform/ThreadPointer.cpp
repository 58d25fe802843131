//===- ThreadPointer.cpp - A thread pointer for before libc has set one ---===//

#include "ThreadPointer.h"
#include "Bytes.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Hidden, since a static PIE has not relocated itself yet.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace xpgo::runtime {

/// These targets would reach libc's through a table that is still empty, or
/// find that it reads its stack guard through the thread pointer.
static long systemCall(long Number, long A, long B = 0, long C = 0, long D = 0,
                       long E = 0, long F = 0) {
#if defined(__x86_64__)
  register long R10 asm("r10") = D, R8 asm("r8") = E, R9 asm("r9") = F;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
#elif defined(__i386__)
  // The compiler may need ebp, so the last argument comes by way of memory.
  const long Rest[] = {Number, F};
  asm volatile("push %%ebp; mov 4(%%eax), %%ebp; mov (%%eax), %%eax;"
               "int $0x80; pop %%ebp"
               : "=a"(Number)
               : "a"(Rest), "b"(A), "c"(B), "d"(C), "S"(D), "D"(E)
               : "memory");
  return Number;
#elif defined(__powerpc__) && !defined(__powerpc64__)
  register long R0 asm("r0") = Number, R3 asm("r3") = A, R4 asm("r4") = B,
                   R5 asm("r5") = C, R6 asm("r6") = D, R7 asm("r7") = E,
                   R8 asm("r8") = F;
  asm volatile("sc; bns 1f; neg %1, %1; 1:"
               : "+r"(R0), "+r"(R3), "+r"(R4), "+r"(R5), "+r"(R6), "+r"(R7),
                 "+r"(R8)
               :
               : "r9", "r10", "r11", "r12", "cr0", "ctr", "xer", "memory");
  return R3;
#elif defined(__loongarch__)
  register long A7 asm("a7") = Number, A0 asm("a0") = A, A1 asm("a1") = B,
                   A2 asm("a2") = C, A3 asm("a3") = D, A4 asm("a4") = E,
                   A5 asm("a5") = F;
  asm volatile("syscall 0"
               : "+r"(A0)
               : "r"(A7), "r"(A1), "r"(A2), "r"(A3), "r"(A4), "r"(A5)
               : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8",
                 "memory");
  return A0;
#elif defined(__aarch64__)
  register long X8 asm("x8") = Number, X0 asm("x0") = A, X1 asm("x1") = B,
                   X2 asm("x2") = C, X3 asm("x3") = D, X4 asm("x4") = E,
                   X5 asm("x5") = F;
  asm volatile("svc 0"
               : "+r"(X0)
               : "r"(X8), "r"(X1), "r"(X2), "r"(X3), "r"(X4), "r"(X5)
               : "memory");
  return X0;
#elif defined(__s390x__)
  register long R1 asm("r1") = Number, R2 asm("r2") = A, R3 asm("r3") = B,
                   R4 asm("r4") = C, R5 asm("r5") = D, R6 asm("r6") = E,
                   R7 asm("r7") = F;
  asm volatile("svc 0"
               : "+r"(R2)
               : "r"(R1), "r"(R3), "r"(R4), "r"(R5), "r"(R6), "r"(R7)
               : "memory");
  return R2;
#else
  return syscall(Number, A, B, C, D, E, F);
#endif
}

/// Null if there is no memory. Not mmap, which the program may have replaced.
static char *mapZeros(long Size) {
  constexpr long Access = PROT_READ | PROT_WRITE;
  constexpr long Flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
#if defined(__s390__)
  long Arguments[] = {0, Size, Access, Flags, -1, 0};
  long Result = systemCall(SYS_mmap, reinterpret_cast<long>(Arguments));
#elif defined(SYS_mmap2)
  long Result = systemCall(SYS_mmap2, 0, Size, Access, Flags, -1);
#else
  long Result = systemCall(SYS_mmap, 0, Size, Access, Flags, -1);
#endif
  constexpr long MaxErrno = 4095;
  return Result < 0 && Result >= -MaxErrno ? nullptr
                                           : reinterpret_cast<char *>(Result);
}

static bool hasThreadPointer() {
#if defined(__x86_64__)
  constexpr long GetFS = 0x1003;
  uint64_t Base = 1; // If the kernel will not say, leave it alone.
  systemCall(SYS_arch_prctl, GetFS, reinterpret_cast<long>(&Base));
  return Base != 0;
#elif defined(__i386__)
  // Linux starts a program with no segment in gs, and qemu with the data's.
  uint16_t Thread, Data;
  asm volatile("mov %%gs, %0; mov %%ds, %1" : "=r"(Thread), "=r"(Data));
  return Thread && Thread != Data;
#elif defined(__s390x__) || defined(__powerpc__) || defined(__aarch64__) ||    \
    defined(__riscv) || defined(__sparc__) || defined(__arm__) ||              \
    defined(__loongarch__) || defined(__hexagon__)
  void *Pointer = __builtin_thread_pointer();
  asm("" : "+r"(Pointer)); // The compiler may take it to be never null.
  return Pointer != nullptr;
#else
  return true;
#endif
}

/// On other targets it does nothing.
static void setThreadPointer([[maybe_unused]] char *Pointer) {
#if defined(__x86_64__)
  constexpr long SetFS = 0x1002;
  *reinterpret_cast<char **>(Pointer) = Pointer; // Where code reads it from.
  systemCall(SYS_arch_prctl, SetFS, reinterpret_cast<long>(Pointer));
#elif defined(__i386__)
  *reinterpret_cast<char **>(Pointer) = Pointer; // Where code reads it from.
  // The kernel's user_desc. A musl sysroot need not have the kernel's headers.
  constexpr uint32_t Is32Bit = 1, CountsPages = 1 << 4, IsUsable = 1 << 6;
  struct {
    int32_t Entry = -1; // The kernel picks a free one.
    char *Base;
    uint32_t Limit = 0xfffff; // All of memory, so that offsets may be negative.
    uint32_t Flags = Is32Bit | CountsPages | IsUsable;
  } Segment{.Base = Pointer};
  constexpr unsigned UserPrivilege = 3;
  if (!systemCall(SYS_set_thread_area, reinterpret_cast<long>(&Segment)))
    asm volatile("mov %0, %%gs" ::"r"(Segment.Entry << 3 | UserPrivilege));
#elif defined(__s390x__)
  asm volatile("sar %%a1, %0; srlg %0, %0, 32; sar %%a0, %0" : "+d"(Pointer));
#elif defined(__powerpc64__)
  asm volatile("mr 13, %0" ::"r"(Pointer));
#elif defined(__powerpc__)
  asm volatile("mr 2, %0" ::"r"(Pointer));
#elif defined(__loongarch__)
  asm volatile("move $tp, %0" ::"r"(Pointer));
#elif defined(__hexagon__)
  asm volatile("ugp = %0" ::"r"(Pointer));
#elif defined(__aarch64__)
  asm volatile("msr tpidr_el0, %0" ::"r"(Pointer));
#elif defined(__riscv)
  asm volatile("mv tp, %0" ::"r"(Pointer));
#elif defined(__sparc__)
  asm volatile("mov %0, %%g7" ::"r"(Pointer));
#elif defined(__arm__)
  systemCall(__ARM_NR_set_tls, reinterpret_cast<long>(Pointer));
#elif defined(__mips__)
  systemCall(SYS_set_thread_area, reinterpret_cast<long>(Pointer));
#endif
}

void lendThreadPointer(const ElfW(Ehdr) * Program) {
  // Targets put the storage on either side of the pointer, and up to this far.
  constexpr long Gap = 0x8000;
  long Reach = Gap;
  for (unsigned Index = 0; Program && Index < Program->e_phnum; ++Index) {
    const auto &Segment = reinterpret_cast<const ElfW(Phdr) *>(
        reinterpret_cast<const char *>(Program) + Program->e_phoff)[Index];
    if (Segment.p_type == PT_TLS)
      Reach +=
          static_cast<long>(Segment.p_memsz + Segment.p_align) / Gap * Gap +
          Gap;
  }
  if (char *Zeros = mapZeros(2 * Reach))
    setThreadPointer(Zeros + Reach);
}

} // namespace xpgo::runtime

/// Every instrumented ifunc resolver starts with this.
extern "C" void __xpgo_provide_thread_pointer() {
  static bool IsProvided;
  if (!__atomic_load_n(&IsProvided, __ATOMIC_RELAXED) &&
      !xpgo::runtime::hasThreadPointer())
    xpgo::runtime::lendThreadPointer(&__ehdr_start);
  __atomic_store_n(&IsProvided, true, __ATOMIC_RELAXED);
}
