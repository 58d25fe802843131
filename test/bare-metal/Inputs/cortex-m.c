// Starts a Cortex-M, and reaches the host by semihosting. It is built without instrumentation.
#include "board.h"
#include <stdint.h>

enum { Open = 1, Close = 2, Write = 5, Exit = 0x20 };
enum { WriteBinary = 5, ApplicationExit = 0x20026 };

static uintptr_t askHost(uintptr_t Request, uintptr_t A, uintptr_t B, uintptr_t C) {
  uintptr_t Arguments[] = {A, B, C};
  register uintptr_t R0 __asm__("r0") = Request;
  register uintptr_t *R1 __asm__("r1") = Arguments;
  __asm__ volatile("bkpt 0xab" : "+r"(R0) : "r"(R1) : "memory");
  return R0;
}

void save(const char *Name, const char *Bytes, size_t Size) {
  size_t Length = 0;
  while (Name[Length])
    ++Length;
  uintptr_t File = askHost(Open, (uintptr_t)Name, WriteBinary, Length);
  askHost(Write, File, (uintptr_t)Bytes, Size);
  askHost(Close, File, 0, 0);
}

extern char DataBegin[], DataEnd[], DataInFlash[], BssBegin[], CountsBegin[], BssEnd[], StackTop[];
void __llvm_profile_reset_counters(void);

void reset(void) {
  for (char *To = DataBegin, *From = DataInFlash; To != DataEnd;)
    *To++ = *From++;
  for (char *Byte = BssBegin; Byte != BssEnd; ++Byte)
    *Byte = 0;
#ifdef COUNTS_START_DIRTY
  // qemu clears RAM, but a real board does not.
  for (char *Byte = CountsBegin; Byte != BssEnd; ++Byte)
    *Byte = 0xa5;
  __llvm_profile_reset_counters();
#endif
  askHost(Exit, ApplicationExit, firmware(), 0);
}

static void fault(void) { askHost(Exit, ApplicationExit, 255, 0); }

__attribute__((used, section(".vectors"))) static void *const Vectors[] = {StackTop, reset, fault,
                                                                           fault};
