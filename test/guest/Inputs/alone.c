// Uses no threads, and next to nothing of libc. With LIBRARY it is only work.h's functions.
#include "work.h"

#ifndef LIBRARY
int main(void) { work(1000); }
#endif
