// Built twice: with FIRST, which also defines the callee, and without.

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int startChild();
void first();

inline void forksItself() {
  for (int Round = 0; Round < 2; ++Round) {
    if (fork() == 0)
      exit(0);
    wait(nullptr);
  }
}

inline void forksInCallee() {
  if (startChild() == 0)
    exit(0);
  wait(nullptr);
}

#ifdef FIRST
int startChild() { return fork(); }

void first() {
  forksItself();
  forksInCallee();
}
#else
int main() {
  first();
  forksItself();
  forksInCallee();
}
#endif
