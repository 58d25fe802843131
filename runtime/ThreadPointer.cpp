//===- ThreadPointer.cpp - A thread pointer for before libc has set one ---===//

#include "ThreadPointer.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C"
    [[gnu::weak, gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace xpgo::runtime {

/// These two targets would reach libc's through a table that is still empty.
static long systemCall(long Number, long A, long B = 0, long C = 0, long D = 0,
                       long E = 0, long F = 0) {
#if defined(__x86_64__)
  register long R10 asm("r10") = D, R8 asm("r8") = E, R9 asm("r9") = F;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
#elif defined(__aarch64__)
  register long X8 asm("x8") = Number, X0 asm("x0") = A, X1 asm("x1") = B,
                   X2 asm("x2") = C, X3 asm("x3") = D, X4 asm("x4") = E,
                   X5 asm("x5") = F;
  asm volatile("svc 0"
               : "+r"(X0)
               : "r"(X8), "r"(X1), "r"(X2), "r"(X3), "r"(X4), "r"(X5)
               : "memory");
  return X0;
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
#elif defined(__s390x__) || defined(__powerpc64__) || defined(__aarch64__) ||  \
    defined(__riscv) || defined(__sparc__) || defined(__arm__)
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
#elif defined(__s390x__)
  asm volatile("sar %%a1, %0; srlg %0, %0, 32; sar %%a0, %0" : "+d"(Pointer));
#elif defined(__powerpc64__)
  asm volatile("mr 13, %0" ::"r"(Pointer));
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
