__attribute__((noinline)) int serve(int Value) { return Value * 3; }
