// A library's fork handlers, which were registered before the runtime's, wait for threads that start or end.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DJOB %s -o job.so
// DEFINE: %{play} = for scene in join:3 lock:3 restart:6; do rm -rf profiles && \
// DEFINE:   timeout 60 ./a.out ${scene%%:*} && %{stored} profiles job=${scene#*:}000 || exit 1; done

// RUN: clang -I%{inputs} -fPIC -shared -DPOOL %s -o pool.so
// RUN: %{instrument} -DMAIN -DJOB %s ./pool.so && %{play}
// RUN: clang -I%{inputs} -DMAIN %s ./job.so ./pool.so && %{play}
// RUN: %{instrument} -fPIC -shared -DPOOL %s -o pool.so
// RUN: %{instrument} -DMAIN -DJOB %s ./pool.so && %{play}
#include "case.h"
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

enum Scene { Join = 'j', Lock = 'l', Restart = 'r' };
void startPool(void (*Task)(void), enum Scene Chosen);
void stopPool(void);
void job(void);

#ifdef JOB
LEAF(job)
#endif

#ifdef POOL
static enum Scene Playing;
static void (*Job)(void);
static pthread_t Worker;
static sem_t Started, Forking, Stop;
static pthread_mutex_t Busy = PTHREAD_MUTEX_INITIALIZER;

static void *serve(void *Unused) {
  pthread_mutex_lock(&Busy);
  if (Playing == Lock) {
    sem_post(&Started);
    sem_wait(&Forking);
  }
  REPEAT(1000) { Job(); }
  pthread_mutex_unlock(&Busy);
  if (Playing != Lock)
    sem_post(&Started);
  sem_wait(&Stop);
  return 0;
}

void startPool(void (*Task)(void), enum Scene Chosen) {
  Job = Task;
  Playing = Chosen;
  pthread_create(&Worker, 0, serve, 0);
  sem_wait(&Started);
}

void stopPool(void) {
  sem_post(&Stop);
  pthread_join(Worker, 0);
}

static void prepare(void) {
  if (Playing == Join)
    stopPool();
  if (Playing == Lock)
    sem_post(&Forking);
  pthread_mutex_lock(&Busy);
}

static void inParent(void) { pthread_mutex_unlock(&Busy); }

static void inChild(void) {
  pthread_mutex_unlock(&Busy);
  if (Playing == Restart)
    startPool(Job, Restart);
}

__attribute__((constructor)) static void setUp(void) {
  sem_init(&Started, 0, 0);
  sem_init(&Forking, 0, 0);
  sem_init(&Stop, 0, 0);
  pthread_atfork(prepare, inParent, inChild);
}
#endif

#ifdef MAIN
int main(int Argc, char **Argv) {
  REPEAT(3) {
    startPool(job, *Argv[1]);
    if (fork() == 0)
      _exit(0);
    int Status;
    assert(wait(&Status) > 0 && Status == 0);
    if (*Argv[1] != Join)
      stopPool();
  }
}
#endif
