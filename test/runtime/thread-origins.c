// Threads that the program did not make with pthread_create count too: C11's, and libc's own.
// RUN: %{check} --flags= --flags=-fPIC --flags=-static
// STORED: rare=10000 dispatch:seldom=4000
// MAX-BYTES: 600000
#include "work.h"
#include <semaphore.h>
#include <signal.h>
#include <threads.h>
#include <time.h>

static sem_t Done;

static int inC11Thread(void *Unused) { return work(1000), 0; }

static void onTimer(union sigval Unused) {
  work(1000);
  sem_post(&Done);
}

int main(void) {
  sem_init(&Done, 0, 0);
  struct sigevent Event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = onTimer};
  timer_t Timer;
  timer_create(CLOCK_MONOTONIC, &Event, &Timer);
  REPEAT(20) {
    thrd_t Thread;
    thrd_create(&Thread, inC11Thread, 0);
    timer_settime(Timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, 0);
    thrd_join(Thread, 0);
    sem_wait(&Done);
  }
}
