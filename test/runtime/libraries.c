// Libraries come and go while threads that used them live on or are just ending. Each may take the
// address of another that has gone.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DNAME=first %s -o first.so
// RUN: %{instrument} -fPIC -shared -DNAME=other %s -o other.so
// RUN: %{instrument} %s -o instrumented
// RUN: ./instrumented
// RUN: %{stored} profiles first=12000 other=12000 call:first=12000 call:other=12000 \
// RUN:   first:callback=12000 other:callback=12000
// RUN: test $(cat profiles/* | wc -c) -lt 1000000

// RUN: clang -I%{inputs} %s -o plain
// RUN: env LLVM_PROFILE_FILE=shared.profraw ./plain
// RUN: %{stored} shared.profraw first=12000 other=12000 first:=12000
// RUN: test $(wc -c < shared.profraw) -lt 1000000

// Nor does memory grow when the profile cannot be mapped or written, or is taken after each use.
// RUN: clang -shared -fPIC %S/Inputs/file_system.c -o file_system.so
// RUN: clang -I%{inputs} -DNUM_LOADS=70 %s -o plain
// RUN: for fault in no-mappings no-locks; do rm -r profiles && \
// RUN:   env LD_PRELOAD=./file_system.so FAULT=$fault ./plain && \
// RUN:   %{stored} profiles first=2800 other=2800 || exit 1; done
// RUN: env LD_PRELOAD=./file_system.so FAULT=read-only ./plain 2> said && count 1 < said
// RUN: env LLVM_PROFILE_FILE=taken.profraw ./plain

// Many are loaded at once, and unloaded out of order.
// RUN: for copy in $(seq 0 99); do cp first.so $copy.so; done
// RUN: rm -r profiles && ./instrumented many
// RUN: %{stored} profiles first=1500 call:first=1500 first:callback=1500
#include "case.h"

typedef void Callback(void);
typedef void Function(Callback *);

#ifdef NAME
KEEP void NAME(Callback *Target) { Target(); }
#else
#include "Inputs/virtual_pages.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef NUM_LOADS
#define NUM_LOADS 300
#endif

enum { NumThreads = 4 };
static pthread_barrier_t Together;

LEAF(callback)

KEEP void call(Function *Target) {
  REPEAT(10) { Target(callback); }
}

static void *endSoon(void *Target) {
  call(Target);
  pthread_barrier_wait(&Together);
  return 0;
}

static void *outliveLibrary(void *Target) {
  endSoon(Target);
  pthread_barrier_wait(&Together);
  return 0;
}

static void use(const char *Path, const char *Name, int Outlive) {
  void *Library = dlopen(Path, RTLD_NOW);
  pthread_t Threads[NumThreads - 1];
  REPEAT(NumThreads - 1) {
    pthread_create(&Threads[Round], 0, Outlive ? outliveLibrary : endSoon, dlsym(Library, Name));
  }
  endSoon(dlsym(Library, Name));
  dlclose(Library);
  assert(!dlopen(Path, RTLD_NOW | RTLD_NOLOAD));
  if (Outlive)
    pthread_barrier_wait(&Together);
  REPEAT(NumThreads - 1) { pthread_join(Threads[Round], 0); }
}

static void useMany(void) {
  void *Libraries[100];
  REPEAT(100) {
    char Path[20];
    snprintf(Path, sizeof(Path), "./%d.so", Round);
    Libraries[Round] = dlopen(Path, RTLD_NOW);
    call(dlsym(Libraries[Round], "first"));
  }
  REPEAT(50) { dlclose(Libraries[2 * Round]); }
  REPEAT(50) { call(dlsym(Libraries[2 * Round + 1], "first")); }
}

/// The search for what an unloaded library left must not touch these.
static void *mapSharedPages(void *Unused) {
  for (;; usleep(50)) {
    void *Page = mmap(0, getpagesize(), PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    usleep(50);
    munmap(Page, getpagesize());
  }
}

int main(int Argc, char **Argv) {
  if (Argc > 1)
    return useMany(), 0;
  pthread_barrier_init(&Together, 0, NumThreads);
  pthread_t Mapper;
  pthread_create(&Mapper, 0, mapSharedPages, 0);
  long Settled = 0;
  REPEAT(NUM_LOADS) {
    use("./first.so", "first", Round % 4 == 0);
    use("./other.so", "other", Round % 4 == 0);
    remove("taken.profraw");
    if (Round == 50)
      Settled = virtualPages();
  }
  assert(virtualPages() < Settled + 500);
}
#endif
