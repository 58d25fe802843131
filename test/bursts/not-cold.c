// Code that ran between samples is not taken for cold, and what runs seldom is
// counted exactly.
//
// RUN: %{scratch} && xpgo-clang %{sampled} %s -o sampling && ./sampling
// RUN: %{python} %{inputs}/stored_profile.py samples once=1 seldom=12
// RUN: xpgo-clang -O2 -fprofile-use=samples -S %s -o - | not grep unlikely
//
// With exact counts, all three are.
// RUN: rm -r samples && XPGO_SAMPLE_PERIOD=1 ./sampling
// RUN: xpgo-clang -O2 -fprofile-use=samples -S %s -o - | grep -q unlikely

volatile int Sink;

__attribute__((noinline)) void once(void) { ++Sink; }
__attribute__((noinline)) void seldom(void) { ++Sink; }
__attribute__((always_inline)) void inlined(void) { Sink += 2; }
__attribute__((noinline)) void busy(int Step) {
  if (Step == 54321)
    inlined();
  if (Step % 2000000 == 7)
    seldom();
}

int main(void) {
  once();
  for (int Step = 0; Step < 24000000; ++Step)
    busy(Step);
}
