// Two collections add up to the whole run, though the first is made during a call.
//
// RUN: %{scratch} && xpgo-clang -O1 -fprofile-generate=raw %s -o app
// RUN: ./app 'xpgo collect raw -o parts.profdata' && xpgo collect raw -o parts.profdata
// RUN: xpgo merge raw -o whole.profdata && cmp parts.profdata whole.profdata

int system(const char *);

volatile int Sink;

int main(int Argc, char **Argv) {
  if (Argc > 1 && system(Argv[1]))
    return 1;
  for (int Round = 0; Round < 100; ++Round)
    ++Sink;
  return 0;
}
