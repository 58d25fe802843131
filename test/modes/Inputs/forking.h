// Sites that tally themselves, in memory that every process shares. A parent
// waits for its child, so only one process runs at a time.

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define UNCOUNTED __attribute__((no_profile_instrument_function)) static

static struct Shared {
  unsigned long long Random;
  int ForksLeft;
  long Tallies[NUM_SITES][2];
} *Shared;

UNCOUNTED unsigned draw(void) {
  Shared->Random = Shared->Random * 6364136223846793005ULL + 1;
  return Shared->Random >> 40;
}

UNCOUNTED int tally(int Site, int Outcome) {
  ++Shared->Tallies[Site][!Outcome];
  return Outcome;
}

UNCOUNTED int mark(int Site) { return tally(Site, 1); }
/// At the start of one side of a condition.
UNCOUNTED int enter(int Site) { return tally(Site, 1); }
UNCOUNTED int toss(int Site) { return tally(Site, draw() % 2); }
UNCOUNTED int never(int Site) { return tally(Site, 0); }

/// Clang's mapping overlooks this spelling, and takes the call to return.
_Noreturn UNCOUNTED void die(void) { abort(); }

/// True in the child, or at random if there have been forks enough.
UNCOUNTED int split(int Site) {
  if (Shared->ForksLeft-- <= 0)
    return toss(Site);
  pid_t Child = fork();
  if (Child)
    waitpid(Child, 0, 0);
  return tally(Site, !Child);
}

UNCOUNTED int choose(int Site) {
  split(Site);
  return draw() % 4 * 100;
}

UNCOUNTED void release(int *Guard) { *Guard = 0; }

#ifdef __cplusplus
struct Guard {
  ~Guard() { release(&Held); }
  int Held;
};
#else
#define Guard __attribute__((cleanup(release))) int
#endif

UNCOUNTED void run(void (*Function)(void)) {
  for (int Round = 0; Round < 8; ++Round) {
    Shared->ForksLeft = 4;
    if (fork() == 0) {
      Function();
      exit(0);
    }
    wait(0);
  }
}

static void runAll(void);

int main(void) {
  Shared = (struct Shared *)mmap(0, sizeof *Shared, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  runAll();
  for (int Site = 0; Site < NUM_SITES; ++Site)
    printf("%ld %ld\n", Shared->Tallies[Site][0], Shared->Tallies[Site][1]);
}
