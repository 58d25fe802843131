// MC/DC bits follow resets, new names and buffers as counts do. No file has a test vector of an earlier
// run, or from before a reset.
// RUN: %{scratch}
// DEFINE: %{coverage} = -fprofile-instr-generate=usual%%m -fcoverage-mapping -fcoverage-mcdc
// DEFINE: %{vectors} = for file in usual first second third buffer; do echo $file: && \
// DEFINE:   llvm-profdata merge $file* -o merged && llvm-cov show a.out -instr-profile=merged \
// DEFINE:   -name=both -show-mcdc | grep -o '{.*=.*}' | sort && rm $file*; done
// DEFINE: %{play} = ./a.out 0 && ./a.out 1 && ./a.out && %{vectors} | FileCheck %s --implicit-check-not={

// RUN: xpgo-clang %{coverage} -I%{inputs} %s && %{play}
// RUN: xpgo-clang %{coverage} -I%{inputs} %s %{atomic} && %{play}
// RUN: xpgo-clang %{coverage} -I%{inputs} %s -DIN_THREAD && %{play}
// RUN: clang %{coverage} -I%{inputs} %s -c -o stock.o && xpgo-clang %{coverage} stock.o && %{play}

// CHECK:      usual:
// CHECK-NEXT: { F,  -  = F
// CHECK-NEXT: { T,  T  = T
// CHECK:      first:
// CHECK-NEXT: { T,  F  = F
// CHECK:      second:
// CHECK-NEXT: { T,  T  = T
// CHECK:      third:
// CHECK-NEXT: { F,  -  = F
// CHECK:      buffer:
// CHECK-NEXT: { F,  -  = F
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <stdlib.h>

KEEP int both(int Left, int Right) { return Left && Right; }

#ifdef IN_THREAD
static pthread_barrier_t Together;
static int Inputs[2];

static void *serve(void *Unused) {
  for (;;) {
    pthread_barrier_wait(&Together);
    both(Inputs[0], Inputs[1]);
    pthread_barrier_wait(&Together);
  }
}

static void evaluate(int Left, int Right) {
  static pthread_t Server;
  if (!Server) {
    pthread_barrier_init(&Together, 0, 2);
    pthread_create(&Server, 0, serve, 0);
  }
  Inputs[0] = Left;
  Inputs[1] = Right;
  REPEAT(2) { pthread_barrier_wait(&Together); }
}
#else
#define evaluate both
#endif

int main(int Argc, char **Argv) {
  if (Argc > 1)
    return evaluate(atoi(Argv[1]), 1), 0;

  evaluate(1, 0);
  __llvm_profile_set_filename("first");
  __llvm_profile_write_file();

  __llvm_profile_reset_counters();
  __llvm_profile_set_filename("second");
  evaluate(1, 1);
  __llvm_profile_write_file();

  __llvm_profile_reset_counters();
  __llvm_profile_set_filename("third");
  evaluate(1, 0);
  __llvm_profile_reset_counters();
  evaluate(0, 0);

  char *Buffer = malloc(__llvm_profile_get_size_for_buffer());
  __llvm_profile_write_buffer(Buffer);
  fwrite(Buffer, __llvm_profile_get_size_for_buffer(), 1, fopen("buffer", "w"));
}
