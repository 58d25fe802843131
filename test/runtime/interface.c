// The functions that programs call speak of this process's counts, in all of its threads. Each is
// run twice, so that the shards hold an earlier run too.
// RUN: %{scratch}
// RUN: %{instrument} %s -o thread
// RUN: %{instrument} %s -o library -fPIC
// RUN: %{instrument} %s -o atomic %{atomic}
// DEFINE: %{scene} = unset
// DEFINE: %{play} = rm -rf profiles out && mkdir out && for mode in thread library atomic; do \
// DEFINE:   for run in 1 2; do ./$mode %{scene} || exit 1; done; done

// REDEFINE: %{scene} = reset
// RUN: %{play} && %{merged} profiles rare=1800 dispatch:seldom=720
// REDEFINE: %{scene} = regions
// RUN: %{play} && %{stored} profiles rare=72000 dispatch:seldom=28800
// Further runs use the same pieces again.
// RUN: wc -c profiles/* > size && ./thread regions && ./library regions && wc -c profiles/* | diff size -
// REDEFINE: %{scene} = write
// RUN: %{play} && %{stored} profiles rare=3600 dispatch:seldom=1440
// REDEFINE: %{scene} = rename
// RUN: %{play} && %{stored} out/first rare=3600 && %{stored} out/second rare=1800
// RUN: %{merged} profiles rare=0
// REDEFINE: %{scene} = buffer
// RUN: %{play} && %{stored} out/buffer rare=300 dispatch:seldom=120
// RUN: %{stored} profiles rare=3600 dispatch:seldom=1440
// REDEFINE: %{scene} = stream
// RUN: %{play} && %{stored} out/stream rare=3600 dispatch:seldom=1440

// Threads that counted in memory have ended before the first reset.
// RUN: rm -rf profiles && env XPGO_DISK_BUDGET_MB=0 ./thread warm-up && %{stored} profiles rare=25

// The program moves its profile away, and expects a new one.
// REDEFINE: %{scene} = rotate
// RUN: %{play} && %{stored} out/first rare=300 && %{stored} out/second rare=600
// RUN: %{stored} out/third rare=300 && %{stored} out/fourth rare=300

// What was written is not lost with a file that is deleted.
// RUN: rm -rf profiles && ./thread delete && %{stored} profiles rare=600

// With %c, the name cannot be changed.
// RUN: env LLVM_PROFILE_FILE=continuous%%c ./thread continuous
// RUN: %{stored} continuous rare=300
#include "Inputs/interface.h"
#include "in_threads.h"
#include "work.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NumServers = 10 };
static pthread_barrier_t Together;

static void *workOnce(void *Unused) {
  work(100);
  return 0;
}

static void *serve(void *Unused) {
  for (;;) {
    pthread_barrier_wait(&Together);
    work(100);
    pthread_barrier_wait(&Together);
  }
}

/// 300 calls of rare: by this thread, by those that live on, and by one that ends.
static void step(void) {
  pthread_t Brief;
  pthread_create(&Brief, 0, workOnce, 0);
  pthread_barrier_wait(&Together);
  work(100);
  pthread_barrier_wait(&Together);
  pthread_join(Brief, 0);
}

static void reset(void) {
  step();
  __llvm_profile_reset_counters();
  step();
  _exit(0);
}

static void regions(void) {
  REPEAT(40) {
    step();
    __llvm_profile_reset_counters();
    step();
    assert(__llvm_profile_dump() == 0);
  }
  step();
}

static void writeTwice(void) {
  step();
  assert(__llvm_profile_write_file() == 0);
  assert(__llvm_profile_write_file() == 0);
  step();
}

static void changeName(void) {
  assert(!strcmp(__llvm_profile_get_path_prefix(), "profiles/"));
  step();
  __llvm_profile_set_filename("out/first");
  assert(!strcmp(__llvm_profile_get_filename(), "out/first"));
  step();
  assert(__llvm_profile_dump() == 0);
  __llvm_profile_set_filename("out/second");
  __llvm_profile_reset_counters();
  step();
}

static void buffer(void) {
  step();
  uint64_t Size = __llvm_profile_get_size_for_buffer();
  char *Buffer = (char *)malloc(Size + 1) + 1;
  assert(__llvm_profile_write_buffer(Buffer) == 0);
  assert(fwrite(Buffer, Size, 1, fopen("out/buffer", "w")) == 1);
  assert(__llvm_profile_check_compatibility(Buffer, Size) == 0);
  assert(__llvm_profile_check_compatibility(Buffer, 100) == 1);
  assert(__llvm_profile_merge_from_buffer(Buffer, Size) == 0);
}

static void stream(void) {
  step();
  FILE *Stream = fopen("out/closed", "a+");
  assert(__llvm_profile_set_file_object(Stream, /*EnableMerge=*/1) == 0);
  int Descriptor = fileno(Stream);
  fclose(Stream);
  Stream = fopen("out/stream", "a+");
  assert(fileno(Stream) == Descriptor);
  assert(__llvm_profile_set_file_object(Stream, /*EnableMerge=*/1) == 0);
  step();
  assert(__llvm_profile_dump() == 0);
  fclose(Stream);
}

static void warmUp(void) {
  step();
  __llvm_profile_reset_counters();
  work(100);
}

static void writeAndMove(const char *Name) {
  step();
  assert(__llvm_profile_write_file() == 0);
  assert(rename(__llvm_profile_get_filename(), Name) == 0);
}

static void rotate(void) {
  writeAndMove("out/first");
  writeAndMove("out/second");
  __llvm_profile_reset_counters();
  writeAndMove("out/third");
  __llvm_profile_reset_counters();
  step();
  assert(rename(__llvm_profile_get_filename(), "out/unwritten") == 0);
  __llvm_profile_set_filename("out/last");
  assert(__llvm_profile_dump() == 0);
  assert(rename("out/last", "out/fourth") == 0);
  step();
}

static pthread_barrier_t Meeting;
static void meet(void) { pthread_barrier_wait(&Meeting); }

static void writeAndDelete(void) {
  step();
  assert(__llvm_profile_write_file() == 0);
  assert(unlink(__llvm_profile_get_filename()) == 0);
  // These need new shards, and so make a new file.
  pthread_barrier_init(&Meeting, 0, 3);
  inThreads(3, meet);
  step();
}

static void continuous(void) {
  assert(__llvm_profile_is_continuous_mode_enabled());
  __llvm_profile_set_filename("out/ignored");
  step();
}

int main(int Argc, char **Argv) {
  static const struct {
    const char *Name;
    void (*Play)(void);
  } Scenes[] = {{"reset", reset},          {"regions", regions}, {"write", writeTwice},
                {"rename", changeName},    {"buffer", buffer},   {"stream", stream},
                {"warm-up", warmUp},       {"rotate", rotate},   {"delete", writeAndDelete},
                {"continuous", continuous}};
  pthread_barrier_init(&Together, 0, NumServers + 1);
  pthread_t Server;
  REPEAT(NumServers) { pthread_create(&Server, 0, serve, 0); }
  REPEAT(sizeof(Scenes) / sizeof(*Scenes)) {
    if (!strcmp(Argv[1], Scenes[Round].Name))
      Scenes[Round].Play();
  }
}
