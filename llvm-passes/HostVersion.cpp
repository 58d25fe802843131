//===- HostVersion.cpp - Refuse to load into another version of LLVM ------===//
//
// A Clang of another version loads the module, along with a second LLVM, and
// then never calls it. That would be stock PGO in silence.
//
//===----------------------------------------------------------------------===//

#include "llvm-c/Core.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

[[gnu::constructor(101)]] static void checkHostVersion() {
  // Our own reference is versioned; a plain look-up finds the host's first.
  void *Hosts = dlsym(dlopen(nullptr, RTLD_NOW), "LLVMContextCreate");
  Dl_info Library{};
  if (!Hosts || Hosts == reinterpret_cast<void *>(&LLVMContextCreate) ||
      !dladdr(Hosts, &Library))
    return;
  std::fprintf(stderr,
               "xpgo: error: this plugin is for Clang and LLVM version %d, but "
               "was loaded into a program that uses %s\n"
               "xpgo: note: use xpgo-clang, or the xpgo that was built for "
               "that version\n",
               XPGO_LLVM_MAJOR, Library.dli_fname);
  std::_Exit(EXIT_FAILURE);
}
