// Each build system runs this while it configures.
__attribute__((noinline)) int onlyInProbe(int Value) { return Value - 1; }

int main(int Argc, char **Argv) { return Argv[0] ? onlyInProbe(Argc) : 1; }
