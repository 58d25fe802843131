// A hot copy of varying short sizes, which only xpgo's tuning inlines.
#include <stdio.h>
#include <string.h>

char To[99], From[99] = "abcdefghijklmnopqrstuvwxyz";
volatile int Seen;

__attribute__((noinline)) void copy(const char *Source, size_t Size) {
  memcpy(To, Source, Size);
  To[Size] = 0;
  if (Size == 4)
    Seen = 1;
}

int main(int Argc, char **Argv) {
  for (int I = 0; I < 48000; I++)
    copy(From + (I & 1) * Argc, 4 + (I * Argc) % 12);
  puts(To);
}
