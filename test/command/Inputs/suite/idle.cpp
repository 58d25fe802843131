// It is loaded, and sets up its variable, but nothing calls it.
extern "C" int getpid();
int Process = getpid();

int idle(int Value) { return Value + Process; }
