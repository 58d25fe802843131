// A library that is opened, used and closed calls back into the program.
// RUN: %{check-everywhere}
// LIBRARY:
// ENTRY: each 10
// STORED: each:callback=1000
#include "case.h"
#include <dlfcn.h>

typedef void Callback(void);

#ifdef LIBRARY
KEEP void each(Callback *Target, int Count) {
  REPEAT(Count) { Target(); }
}
#else
LEAF(callback)

int main(void) {
  REPEAT(10) {
    void *Library = dlopen("./libcase.so", RTLD_NOW);
    ((void (*)(Callback *, int))dlsym(Library, "each"))(callback, 100);
    dlclose(Library);
  }
}
#endif
