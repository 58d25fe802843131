// Names and source that mean something to HTML, YAML or a terminal.
struct Key {
  int Value;
};

[[gnu::noinline]] bool operator<(Key Left, Key Right) { return Left.Value < Right.Value; }

int hostile(int) asm("</script><img src=x onerror=\"document.title='taken'\"><!--");
[[gnu::noinline]] int hostile(int Value) { return Value + 1; }

[[gnu::noinline]] static int local(int Value) { return Value * 3; }
int (*volatile Operation)(int) = local;

volatile int Total;

int main() {
  for (int Round = 0; Round < 600; ++Round) {
    Total = Key{Total} < Key{Round};
    if (Round < 300)
      Total = hostile(Total); // </script><img src=x><!--<script>
    if (Round < 90)
      Total = Operation(Total);
    if (Total == -1)
      Total = 0;
  }
}
