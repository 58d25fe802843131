//===- StaticStart.cpp - Get ahead of libc in a static program ------------===//
//
// Linked by --wrap=__libc_start_main, which the driver gives to a static link.
// It serves the early callers that xpgo did not compile, such as libc itself.
//
//===----------------------------------------------------------------------===//

#include "../Platform/ThreadPointer.h"

// Hidden, since a static PIE has not relocated itself yet.
extern "C" {
[[gnu::visibility("hidden")]] extern const ElfW(Ehdr) __ehdr_start;
[[gnu::visibility("hidden")]] int __real___libc_start_main(void *, void *,
                                                           void *, void *,
                                                           void *, void *,
                                                           void *);

/// Targets differ in what the arguments mean, but none has more.
int __wrap___libc_start_main(void *A, void *B, void *C, void *D, void *E,
                             void *F, void *G) {
  xpgo::runtime::lendThreadPointer(&__ehdr_start);
  return __real___libc_start_main(A, B, C, D, E, F, G);
}
}
