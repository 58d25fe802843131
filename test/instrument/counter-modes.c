// Each mode makes the update that it promises.

// DEFINE: %{ir} = %{clang-plugin} -O2 -fprofile-generate -S -emit-llvm %s -o -
// RUN: %{ir} | FileCheck %s --check-prefix=THREAD --implicit-check-not=monotonic
// THREAD-LABEL: define {{.*}} @tick
// THREAD: call {{.*}} @llvm.threadlocal.address
// THREAD: inttoptr
// THREAD: [[OLD:%[0-9]+]] = load volatile i64, ptr [[COUNTER:%[0-9]+]]
// THREAD: [[NEW:%[0-9]+]] = add i64 [[OLD]], 1
// THREAD: store volatile i64 [[NEW]], ptr [[COUNTER]]

// A library must not need thread-local storage.
// RUN: %{ir} -fPIC | FileCheck %s --check-prefix=LIBRARY --implicit-check-not=thread_local
// LIBRARY: call ptr @llvm.thread.pointer

// RUN: %{ir} -fprofile-update=atomic | FileCheck %s --check-prefix=ATOMIC
// RUN: %{ir} -fprofile-update=prefer-atomic | FileCheck %s --check-prefix=ATOMIC
// RUN: %{ir} -fplugin-arg-xpgo-counters=atomic | FileCheck %s --check-prefix=ATOMIC
// RUN: clang -S -emit-llvm %s -o - | %{opt} -passes='xpgo-instrument,xpgo-lower<counters=atomic>' -S \
// RUN:   | FileCheck %s --check-prefix=ATOMIC
// ATOMIC: atomicrmw add ptr {{.*}}, i64 1 monotonic

// RUN: %{ir} -fplugin-arg-xpgo-counters=relaxed | FileCheck %s --check-prefix=RELAXED --implicit-check-not=atomicrmw
// RELAXED: load atomic volatile i64, ptr {{.*}} monotonic
// RELAXED: store atomic volatile i64 {{.*}} monotonic

// `agsi` is interlocked, and slow. So is `ipm`, which would count a select.
// RUN: %{clang-plugin} %{s390x} -O2 -fprofile-generate -S %s -o - | FileCheck %s --check-prefix=S390X --implicit-check-not=agsi \
// RUN:   --implicit-check-not=ipm
// S390X: stg

void tick(void) {}

int choose(int Left, int Right) { return Left < Right ? 3 : 10; }
