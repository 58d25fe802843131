// Counts in two processes of three threads until it is killed. The file "progress" says how many
// rounds were begun and how many done.
#include "in_threads.h"
#include "work.h"
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
  _Atomic uint64_t Begun, Done;
} *Progress;

#define FOUR_TIMES(Code) Code Code Code Code

/// Its sites make a shard big enough to be killed in the making.
KEEP void ballast(char *Bytes, size_t Size) {
  FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(memset(Bytes, 0, Size++);))))
}

static void task(void) {
  for (;; usleep(20)) {
    REPEAT(20) {
      ++Progress->Begun;
      work(20);
      ++Progress->Done;
    }
  }
}

int main(void) {
  Progress =
      mmap(0, sizeof(*Progress), PROT_READ | PROT_WRITE, MAP_SHARED, open("progress", O_RDWR), 0);
  fork();
  alarm(120); // In case the test itself is stopped.
  inThreads(3, task);
}
