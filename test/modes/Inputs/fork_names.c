int fork(void), vfork(void), forkpty(void), xfork(void), fork_worker(void);
int forklift(void), pthread_atfork(void), work(void);

#define CALLER(Callee)                                                                             \
  int calls_##Callee(void) { return Callee() ? work() : 0; }

static int spawn(void) { return fork(); }
static int count_fork(void) { return work(); }

CALLER(count_fork)
CALLER(fork_worker)
CALLER(forklift)
CALLER(forkpty)
CALLER(pthread_atfork)
CALLER(spawn)
CALLER(vfork)
CALLER(work)
CALLER(xfork)
