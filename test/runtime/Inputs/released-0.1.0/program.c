// xpgo 0.1.0 wrote the files beside this file. Never change them, or the code outside EDITED.
//
//   xpgo-clang -O2 -Wl,--build-id=0x0123456789abcdef -fprofile-generate program.c  # for x86-64
//   LLVM_PROFILE_FILE=saved.profraw ./a.out
//   llvm-profdata merge saved.profraw -o saved.profdata
#define KEEP __attribute__((noinline))
void _exit(int);
volatile int Sink;
char From[64], To[64];

KEEP void rare(void) { Sink = 1; }
KEEP void common(void) { Sink = 2; }
KEEP void audit(void) { Sink = 3; }
KEEP void call(void (*Target)(void)) { Target(); }
KEEP void copy(unsigned long Size) { __builtin_memcpy(To, From, Size); }

KEEP void work(int Number) {
  if (Number % 4 == 0)
    rare();
  else
    common();
#ifdef EDITED
  for (int Round = Sink; Round > 5; --Round)
    audit();
#endif
  call(Number % 10 ? common : rare);
  copy(Number % 5 ? 8 : 3);
  Sink = Number;
}

KEEP void stopAtLast(int Number) {
  if (Number == 599)
    _exit(0);
}

// Its last call does not return, which only its leak record tells.
KEEP void step(int Number) {
  stopAtLast(Number);
  if (Number % 3)
    common();
  else
    rare();
}

int main(void) {
  for (int Number = 0;; ++Number) {
    work(Number);
    step(Number);
  }
}
