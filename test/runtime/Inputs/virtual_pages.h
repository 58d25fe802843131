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

static int countMappings(void) {
  FILE *Maps = fopen("/proc/self/maps", "r");
  int Lines = 0;
  for (int Letter; (Letter = getc(Maps)) != EOF;)
    Lines += Letter == '\n';
  fclose(Maps);
  return Lines;
}
