//===- SystemCall.h - Ask the kernel directly -----------------------------===//
//
// libc's wrappers would tie a program to the version of glibc that it was
// linked with, let a thread be cancelled inside the runtime, and run code that
// the program or a sanitizer has put in their place.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_SYSTEMCALL_H
#define XPGO_RUNTIME_PLATFORM_SYSTEMCALL_H

#include "Bytes.h"
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

// Where registers have 32 bits, an offset in a file takes two. Some targets
// want the first of those to be an even one.
#ifndef SYS_mmap2
#define XPGO_OFFSET(Offset) Offset
#elif __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define XPGO_OFFSET(Offset) uint32_t((Offset) >> 32), uint32_t(Offset)
#else
#define XPGO_OFFSET(Offset) uint32_t(Offset), uint32_t((Offset) >> 32)
#endif
#if defined(SYS_mmap2) &&                                                      \
    (defined(__arm__) || defined(__mips__) || defined(__powerpc__))
#define XPGO_ODD_OFFSET(Offset) 0, XPGO_OFFSET(Offset)
#else
#define XPGO_ODD_OFFSET(Offset) XPGO_OFFSET(Offset)
#endif

namespace xpgo::runtime {

template <typename T> auto fillRegister(T Argument) {
  if constexpr (sizeof(T) < sizeof(long))
    return static_cast<long>(Argument);
  else
    return Argument;
}

/// Returns -1 and sets errno if it fails, so it needs a SignalGuard.
template <typename... Types> long systemCall(long Number, Types... Arguments) {
  return syscall(Number, fillRegister(Arguments)...);
}

} // namespace xpgo::runtime

#endif
