// How much memory the process has mapped.
#include <assert.h>
#include <stdio.h>

static long virtualPages(void) {
  long Pages;
  FILE *Sizes = fopen("/proc/self/statm", "r");
  assert(fscanf(Sizes, "%ld", &Pages) == 1);
  fclose(Sizes);
  return Pages;
}
