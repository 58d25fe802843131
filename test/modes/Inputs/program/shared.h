using Step = int (*)(int);
Step choose(int Which);
int viaOtherFile(int X);

[[gnu::noinline]] inline int counted(int X) { return X % 3 ? X : X / 3; }
