// A server that starts a thread or a child for each of many equal requests is
// sampled all along the request.
//
// RUN: %{scratch} && xpgo-clang -O2 -fprofile-generate=exact %s -o train && ./train
// DEFINE: %{facts} = serve:first=1000000 serve:second=1000000 serve:third=1000000
// RUN: xpgo-clang %{sampled} -fprofile-use=exact %s -o server
// RUN: ./server && echo %{facts} | %{near} samples && rm -r samples
// RUN: ./server forks && echo %{facts} | %{near} samples && rm -r samples
// RUN: xpgo-clang %{sampled} %s -o server
// RUN: ./server forks && echo %{facts} | %{near} samples
//
// Full LTO at -O1 has no vectoriser, and a tracing probe can be copied.
// RUN: xpgo-clang %{sampled} -O1 -flto %s -o server && llvm-nm server | grep first.counted

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

volatile int Sink;

void first(void) { __asm__(".ifndef probe\nprobe:\n.endif"); }
void second(void) { ++Sink; }
void third(void) { --Sink; }
void (*volatile Steps[])(void) = {first, second, third};

__attribute__((noinline)) void serve(int Step) { Steps[Step % 3](); }

static void *request(void *Unused) {
  for (int Step = 0; Step < 3000; ++Step)
    serve(Step);
  return Unused;
}

int main(int Argc, char **Argv) {
  for (int Request = 0; Request < 1000; ++Request) {
    if (Argc == 1) {
      pthread_t Thread;
      pthread_create(&Thread, 0, request, 0);
      pthread_join(Thread, 0);
    } else if (fork()) {
      wait(0);
    } else {
      request(0);
      _exit(0);
    }
  }
}
