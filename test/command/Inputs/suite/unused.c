int shared(int Value);

int main(int Argc, char **Argv) { return shared(Argc); }
