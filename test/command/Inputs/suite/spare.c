int spare(int Value) { return Value * 7; }
