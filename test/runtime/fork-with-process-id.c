// With %p, a child has a file of its own, which holds only what the child did.
// RUN: %{scratch}
// RUN: %{instrument} %s -o parent
// RUN: env LLVM_PROFILE_FILE=%%p.profraw ./parent > ids
// RUN: read parent child < ids
// RUN: %{stored} $parent.profraw dispatch=1000 && %{stored} $child.profraw dispatch=300
#include "work.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  work(1000);
  if (fork() == 0)
    work(300);
  else
    printf("%d %d\n", getpid(), wait(0));
}
