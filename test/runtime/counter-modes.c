// Threads share a shard in atomic and relaxed modes, on targets with and without 64-bit atomics.
// Code for libraries finds its own shard without thread-local storage.
// RUN: rm -rf %t && %{check} --targets host s390x mips --flags=%{atomic} --flags=-fPIC
// STORED: rare=200000 dispatch:seldom=80000 dispatch:often=720000
// BRANCH: pick 200000 600000

// Relaxed counters may lose counts, but never gain any.
// RUN: cd %t && %{instrument} -fplugin-arg-xpgo-counters=relaxed %s -o relaxed && ./relaxed
// RUN: %{stored} profiles rare=2..200000 dispatch:seldom=80000
#include "in_threads.h"
#include "work.h"

static void task(void) { work(200000); }

int main(void) { inThreads(4, task); }
