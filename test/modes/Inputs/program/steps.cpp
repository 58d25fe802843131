#include "shared.h"

static int hidden(int X) { return X * 7 + 1; }
static int rare(int X) { return X - 1; }
Step Steps[] = {hidden, rare};

[[gnu::noinline]] Step choose(int Which) { return Steps[Which]; }

volatile int Seen;
[[gnu::noinline]] static int promoted(int X) {
  if (X % 10 == 0)
    Seen = X;
  return counted(X);
}
int viaOtherFile(int X) { return promoted(X); }
