int plugin(int Value) { return Value * 9; }
