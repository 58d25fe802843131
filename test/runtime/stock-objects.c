// Objects of stock Clang and of each counter mode link into one program, and call each other.
// RUN: %{scratch}
// RUN: clang -O1 -fprofile-generate -I%{inputs} -DPART=inStock -c %s -o stock.o
// RUN: %{instrument} %{atomic} -DPART=inAtomic -c %s -o atomic.o
// RUN: %{instrument} -fPIC -DPART=inLibraryCode -c %s -o library.o
// RUN: %{instrument} %s stock.o atomic.o library.o -o program
// RUN: ./program && ./program
// RUN: %{stored} profiles inStock=800 inAtomic=400 inLibraryCode=400 inStock:callback=800 \
// RUN:   inAtomic:callback=400 inLibraryCode:callback=400 call:inStock=800

// An object from another Clang is left out, with a warning.
// RUN: clang-%{old-major} -O1 -fprofile-generate=profiles -I%{inputs} -DPART=inStock -c %s -o older.o
// RUN: %{instrument} older.o %s atomic.o library.o -o program && rm -r profiles
// RUN: ./program 2>&1 | grep 'xpgo: warning: .* another version of Clang' | count 1
// RUN: %{stored} profiles inAtomic=200 callback=800 call:=800

// On mips64, GNU ld fills in their distances without a sign.
// RUN: clang %{mips64} -O1 -fprofile-generate -I%{inputs} -DPART=inStock -c %s -o stock.o
// RUN: %{instrument} %{mips64} %s stock.o -DinAtomic=inStock -DinLibraryCode=inStock -o program \
// RUN:   -fno-integrated-as
// RUN: rm -r profiles && %{run-mips64} ./program && %{stored} profiles inStock=800 inStock:callback=800
#include "case.h"
#include <sys/wait.h>
#include <unistd.h>

typedef void Part(void (*)(void));

#ifdef PART
KEEP void PART(void (*Target)(void)) { Target(); }
#else
Part inStock, inAtomic, inLibraryCode;
LEAF(callback)

KEEP void call(Part *Target) {
  REPEAT(100) { Target(callback); }
}

int main(void) {
  call(inStock);
  call(inStock);
  fork();
  call(inStock);
  call(inAtomic);
  call(inLibraryCode);
  wait(0);
}
#endif
