// An idle loop that holds nearly all of the profile leaves the real work hot.
//
// RUN: %{train}
// RUN: %{tuned} %s -ffunction-sections -S -o - | FileCheck %s
// RUN: %{untuned} %s -ffunction-sections -S -o - | not grep text.hot.serve
// CHECK: .text.hot.idle
// CHECK: .text.hot.serve
// CHECK: .text.unlikely.never

volatile int Flag, Sink;

__attribute__((noinline)) void idle(void) {
  for (int Spin = 0; Spin < 100000000 && !Flag; ++Spin)
    ;
}

__attribute__((noinline)) void serve(int Request) {
  if (Request % 3)
    Sink += Request;
}

void never(void) { Sink = 0; }

int main(void) {
  for (int Request = 0; Request < 100000; ++Request)
    serve(Request);
  idle();
}
