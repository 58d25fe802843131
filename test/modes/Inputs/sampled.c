volatile int Sink;
__attribute__((noinline)) static void work(int X) {
  if (X)
    Sink = X;
}
void entry(int X) { work(X); }
