int step(int Value) { return Value + 1; }
