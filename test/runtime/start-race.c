// A constructor's thread loads a library, whose runtime starts the program's. main waits for that.
// RUN: %{scratch}
// RUN: clang-22 -I%{inputs} -fPIC -shared -DSTARTER %s -o libstarter.so
// RUN: %{instrument} -fPIC -shared -DPLUGIN %s -o plugin.so
// RUN: %{instrument} %s -L. -lstarter -Wl,-rpath,%t && ./a.out
// RUN: %{stored} profiles inEach=2
#define _GNU_SOURCE
#include "case.h"
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void joinLoader(void);

#if defined(PLUGIN)
LEAF(inPlugin)
#elif defined(STARTER)
static pthread_t Loader;
static sem_t Stalled;

/// Each runtime calls this as it starts: first the plugin's, then the program's.
char *getcwd(char *Folder, size_t Size) {
  static int Calls;
  if (++Calls == 2) {
    sem_post(&Stalled);
    usleep(200000);
  }
  return syscall(SYS_getcwd, Folder, Size) < 0 ? 0 : Folder;
}

static void *load(void *Unused) { return dlopen("./plugin.so", RTLD_NOW); }

__attribute__((constructor)) static void startLoader(void) {
  sem_init(&Stalled, 0, 0);
  pthread_create(&Loader, 0, load, 0);
  sem_wait(&Stalled);
}

void joinLoader(void) { pthread_join(Loader, 0); }
#else
LEAF(inEach)

int main(void) {
  pid_t Child = fork();
  inEach();
  if (Child == 0)
    _exit(0);
  wait(0);
  joinLoader();
}
#endif
