// With %p, a child that exits has a file of its own, which holds only what the child did. One that
// ends in another way leaves its counts in its parent's.
// RUN: %{scratch}
// RUN: %{instrument} %s -o parent
// RUN: env LLVM_PROFILE_FILE=%%p.profraw ./parent > ids
// RUN: read parent child < ids
// RUN: %{stored} $parent.profraw dispatch=1050 && %{stored} $child.profraw dispatch=300
// RUN: ls *.profraw | count 2
#include "work.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  work(1000);
  REPEAT(5) {
    if (fork() == 0) {
      work(10);
      execlp("true", "true", NULL);
    }
    wait(0);
  }
  if (fork() == 0)
    work(300);
  else
    printf("%d %d\n", getpid(), wait(0));
}
