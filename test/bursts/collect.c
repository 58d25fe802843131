// xpgo collect takes what a running server has counted since the last time.
//
// RUN: %{scratch} && xpgo-clang %{sampled} %s -o server && mkfifo in out
// RUN: (./server < in > out &) && exec 3> in 4< out
// RUN: ask() { echo "$1" >&3 && read -r _ <&4; }
// RUN: ask g && ask g && xpgo collect samples -o first.profdata
// RUN: echo get=2000000 serve:get=2000000 | %{near} first.profdata
// RUN: ask p && xpgo collect samples/ -o second.profdata
// RUN: echo put=1000000 get=0 serve:=1000000 | %{near} second.profdata
//
// An output that exists is added to, and a failure takes nothing.
// RUN: ask g && not xpgo collect samples -o missing/x.profdata 2>&1 | FileCheck %s --check-prefix=OUTPUT
// OUTPUT: cannot write the profile to 'missing/x.profdata'
// RUN: not xpgo collect samples -o x.profdata --ledger=/proc/none 2>&1 | FileCheck %s --check-prefix=LEDGER
// LEDGER: cannot write to '/proc/none/{{.*}}'; give --ledger
// RUN: xpgo collect samples -o second.profdata
// RUN: echo put=1000000 get=1000000 | %{near} second.profdata
// RUN: xpgo-clang -O2 -fprofile-use=second.profdata -Werror -c %s
// RUN: xpgo report second.profdata | not grep __xpgo
//
// A new file of the same name owes nothing to the old one.
// RUN: exec 3>&- && cat <&4 && rm -r samples && printf 'g\ng\ng\ng\n' | ./server
// RUN: xpgo collect samples -o third.profdata && echo get=4000000 | %{near} third.profdata
// RUN: ls samples.collected | count 1
//
// Folders can share a ledger, and a damaged file costs only itself.
// RUN: cp -r samples copy && head -c 100 samples/* > copy/cut.profraw
// RUN: for folder in samples copy samples copy; do xpgo collect $folder --ledger=shared -o all.profdata 2>> log; done
// RUN: echo get=8000000 | %{near} all.profdata && grep cut.profraw log

#include <stdio.h>

volatile int Sink;

void get(void) { ++Sink; }
void put(void) { --Sink; }

__attribute__((noinline)) void serve(void (*volatile Handler)(void)) {
  for (int Index = 0; Index < 1000000; ++Index)
    Handler();
}

int main(void) {
  char Request[8];
  while (fgets(Request, sizeof(Request), stdin)) {
    serve(Request[0] == 'g' ? get : put);
    puts("done");
    fflush(stdout);
  }
}
