// Clang emits loops of its own for OpenMP's, and no counters in the regions that it does not outline.
// RUN: %{scratch}
// RUN: xpgo-clang -fopenmp -L/usr/lib/llvm-%{old-major}/lib -fprofile-instr-generate -fcoverage-mapping %s -o program
// RUN: ./program && llvm-profdata merge default.profraw -o run.profdata
// RUN: llvm-cov show program -instr-profile=run.profdata | sed 's,//.*,,' | \
// RUN:   FileCheck %s --implicit-check-not=18.4E

_Thread_local volatile int Sink;

void orphaned(void) { // CHECK: {{^ *}}[[@LINE]]| 2|
#pragma omp for
  for (int I = 0; I < 30; ++I) {
    if (I % 3) {
      Sink = I; // CHECK: {{^ *}}[[@LINE]]| 20|
    } else {
      Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 10|
    }
  }
  Sink = 0; // CHECK: {{^ *}}[[@LINE]]| 2|
}

int main(void) {
#pragma omp parallel for collapse(2) num_threads(2)
  for (int I = 0; I < 10; ++I) {
    for (int J = 0; J < 20; ++J) {
      Sink = I + J; // CHECK: {{^ *}}[[@LINE]]| 200|
      if (J == 0)
        continue; // CHECK: {{^ *}}[[@LINE]]| 10|
      Sink = 0;   // CHECK: {{^ *}}[[@LINE]]| 190|
    }
  }
#pragma omp parallel num_threads(2)
  {
    orphaned(); // CHECK: {{^ *}}[[@LINE]]| 2|
#pragma omp single
    for (int I = 0; I < 5; ++I) {
#pragma omp task
      Sink = I; // CHECK: {{^ *}}[[@LINE]]| 5|
    }
#pragma omp master
    Sink = 1; // CHECK: {{^ *}}[[@LINE]]| 1|
#pragma omp sections
    {
#pragma omp section
      Sink = 2; // CHECK: {{^ *}}[[@LINE]]| 1|
#pragma omp section
      Sink = 3; // CHECK: {{^ *}}[[@LINE]]| 1|
    }
  }
#pragma omp simd
  for (int I = 0; I < 7; ++I)
    Sink = I; // CHECK: {{^ *}}[[@LINE]]| 7|
  return 0;   // CHECK: {{^ *}}[[@LINE]]| 1|
}
