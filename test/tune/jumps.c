// Hot paths that join run no unconditional jump, which valgrind confirms by counting.
//
// RUN: %{train}
// RUN: %{tuned} %s -o tuned && %{untuned} %s -o untuned
// DEFINE: %{jumps} = %{python} %S/Inputs/count_jumps.py interpret
// RUN: %{jumps} ./tuned | FileCheck %s
// RUN: %{jumps} ./untuned | FileCheck %s --check-prefix STOCK
// CHECK: {{^[0-9]$}}
// STOCK: {{^[0-9]{5,}$}}

volatile int Cells[8];

__attribute__((noinline)) int interpret(const unsigned char *Code) {
  for (int Steps = 0;; Steps += Cells[0] + 1) {
    switch (*Code++) {
    case 0:
      return Steps;
    case 1:
      ++Cells[1];
      break;
    case 2:
      Cells[2] ^= 2;
      break;
    case 3:
      Cells[3] |= 3;
      break;
    case 4:
      Cells[4] -= 4;
      break;
    }
  }
}

int main(void) {
  static unsigned char Code[40001];
  for (int I = 0; I < 40000; ++I)
    Code[I] = 1 + I % 4;
  return interpret(Code) != 40000;
}
