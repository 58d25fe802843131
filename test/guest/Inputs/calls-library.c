void work(int Count);

int main(void) { work(1000); }
