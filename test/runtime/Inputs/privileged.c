// Makes a program seem to be set-user-ID.
#include <sys/auxv.h>

unsigned long getauxval(unsigned long Type) { return Type == AT_SECURE; }
