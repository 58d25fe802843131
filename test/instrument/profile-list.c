// -fprofile-list chooses the functions that get counters.

// RUN: %{scratch}
// RUN: printf '[llvm]\r\n\r\nfunction:skipped=skip\r\nfunction:forbidden=forbid\r\ndefault:allow\r\n' > 'my list'
// RUN: xpgo-clang -fprofile-generate=raw -fprofile-list='my list' %s && ./a.out
// RUN: llvm-profdata show --all-functions raw/* \
// RUN:   | FileCheck %s --implicit-check-not=skipped --implicit-check-not=forbidden
// CHECK: counted:

void counted(void) {}
void skipped(void) {}
void forbidden(void) {}
int main(void) {
  counted();
  skipped();
  forbidden();
}
