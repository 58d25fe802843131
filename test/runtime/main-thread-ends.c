// Once the main thread has ended, /proc/self tells nothing, yet a deleted profile is still noticed.
// RUN: %{scratch}
// RUN: %{instrument} %s && env LLVM_PROFILE_FILE=deleted ./a.out && %{stored} deleted used=2
#include "case.h"
#include <pthread.h>
#include <unistd.h>

LEAF(used)

static void *outliveMain(void *Unused) {
  while (access("/proc/self/exe", F_OK) == 0)
    usleep(1000);
  used();
  unlink("deleted");
  return 0;
}

int main(void) {
  used();
  pthread_t Thread;
  pthread_create(&Thread, 0, outliveMain, 0);
  pthread_exit(0);
}
