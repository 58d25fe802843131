// Hot allocations reuse a bounded number of the thread's freed blocks, which its end returns.
//
// RUN: %{scratch} && xpgo-clang++ -O2 -fprofile-generate=raw %s -o train && ./train churn
// DEFINE: %{tuned-cxx} = xpgo-clang++ -O2 -fprofile-use=raw -mllvm -verify-machineinstrs
// RUN: %{tuned-cxx} %s -c -o tuned.o && clang++ tuned.o -o tuned
// RUN: ./tuned held | grep -x cached && ./tuned threads
// RUN: %{tuned-cxx} %s -fplugin-arg-xpgo-tune=false -o untuned && ./untuned held | grep -x freed
// RUN: %{tuned-cxx} %s %{s390x} -o cross && %{run-s390x} ./cross held | grep -x cached
// RUN: %{tuned-cxx} %s %{ppc64} -o cross && %{run-ppc64} ./cross held | grep -x cached
// RUN: %{tuned-cxx} %s %{mips64} -o cross && %{run-mips64} ./cross held | grep -x cached
// RUN: %{tuned-cxx} %s -fno-pic -no-pie -o fixed && ./fixed held | grep -x cached
// RUN: %{tuned-cxx} %s -flto=thin -fuse-ld=lld -o linked && ./linked held | grep -x cached
//
// It notices what glibc's own cache notices.
// RUN: not --crash ./tuned twice 2>&1 | grep 'freed twice'
// RUN: not --crash ./tuned overwritten 2>&1 | grep 'written after it was freed'
// RUN: not --crash ./tuned twice-from-libc 2>&1 | grep 'double free detected in tcache'
//
// It stays off for another allocator, which then sees every call.
// RUN: clang++ -DREPLACEMENT -fPIC %s -c -o replacement.o
// RUN: clang++ tuned.o replacement.o -o replaced && ./replaced churn | grep -x '64000 calls'
// RUN: clang++ -shared replacement.o -o replacement.so
// RUN: env LD_PRELOAD=./replacement.so ./tuned churn | grep -x '64000 calls'
// RUN: clang++ tuned.o -static -o static 2> /dev/null && ./static held | grep -x freed
// RUN: clang++ tuned.o -fsanitize=address -o sanitized
// RUN: not ./sanitized twice 2>&1 | grep 'AddressSanitizer: attempting double-free'
// RUN: not valgrind -q --error-exitcode=1 ./tuned twice 2>&1 | grep 'Invalid free'
// RUN: %{tuned-cxx} %s -fno-builtin -S -o - | not grep __xpgo_cached
//
// It is on in a library that the program starts with, and off in one that could be unloaded.
// RUN: %{tuned-cxx} %s -fPIC -shared -o library.so && clang++ ./library.so -o started
// RUN: ./started held | grep -x cached && ./untuned opened | grep -x freed
//
// What every file shares is built for the baseline, whatever one file's processor.
// RUN: %{tuned-cxx} %s %{s390x} -march=z15 -c -o z15.o
// RUN: llvm-objdump -dC z15.o --mcpu=z10 | awk '/>:$/ { shared = /xpgo/ } shared' > shared.s
// RUN: grep turnOn shared.s && not grep '<unknown>' shared.s

#include <assert.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef REPLACEMENT
static long Calls;
void *operator new(size_t Size) { return ++Calls, malloc(Size); }
__attribute__((destructor)) static void report() { printf("%ld calls\n", Calls); }
#else
struct Node {
  Node *Next;
  long Padding[4];
};

__attribute__((noinline)) Node *push(Node *Next) { return new Node{Next, {}}; }
__attribute__((noinline)) void drop(Node *Old) { delete Old; }

extern "C" void *churn(void *Depth) {
  Node *First = nullptr;
  for (long Left = (long)Depth; Left; --Left)
    First = push(First);
  while (Node *Old = First)
    First = Old->Next, drop(Old);
  return nullptr;
}

static void churnInThread() {
  pthread_t Thread;
  pthread_create(&Thread, nullptr, churn, (void *)1000);
  pthread_join(Thread, nullptr);
}

static long inUse() { return mallinfo2().uordblks; }

int main(int, char **Arguments) {
  auto Asks = [&](const char *Name) { return !strcmp(Arguments[1], Name); };
  if (Asks("churn")) {
    for (int Round = 0; Round < 1000; ++Round)
      churn((void *)64);
  } else if (Asks("held") || Asks("opened")) {
    auto *Work =
        Asks("held") ? churn : (decltype(&churn))dlsym(dlopen("./library.so", RTLD_NOW), "churn");
    long Before = inUse();
    Work((void *)100000);
    long Held = inUse() - Before;
    assert(Held < 16384);
    puts(Held > 4096 ? "cached" : "freed");
  } else if (Asks("threads")) {
    churnInThread();
    long Before = inUse();
    for (int Round = 0; Round < 50; ++Round)
      churnInThread();
    assert(inUse() == Before);
  } else {
    churn((void *)4);
    Node *Victim = push(nullptr), *Other = push(nullptr);
    auto *FreeInLibC = (void (*)(void *))dlsym(RTLD_DEFAULT, "free");
    Asks("twice-from-libc") ? FreeInLibC(Victim) : drop(Victim);
    if (Asks("overwritten")) {
      *(volatile char *)Victim ^= 1;
      push(push(nullptr));
    }
    drop(Other);
    drop(Victim);
  }
}
#endif
