// A relative name means the same folder to a library that is loaded after a chdir.
// RUN: %{scratch} && mkdir elsewhere
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so && %{instrument} %s
// RUN: ./a.out %t/library.so && %{stored} profiles inLibrary=100 inProgram=1
// RUN: env LLVM_PROFILE_FILE=run-%%p.profraw ./a.out %t/library.so
// RUN: %{stored} run-*.profraw inLibrary=100 inProgram=1
// RUN: rmdir elsewhere
#include "case.h"
#include <dlfcn.h>
#include <unistd.h>

#ifdef LIBRARY
LEAF(inLibrary)
#else
LEAF(inProgram)

int main(int Argc, char **Argv) {
  assert(chdir("elsewhere") == 0);
  void (*InLibrary)(void) = dlsym(dlopen(Argv[1], RTLD_NOW), "inLibrary");
  REPEAT(100) { InLibrary(); }
  inProgram();
}
#endif
