int shared(int Value) { return Value + 1; }
