"""Prints a random C++ program of strings, allocations, comparisons and loops that vectorise.

Its output depends on every bit that it computes. Given an argument, its strings are short and
its blocks small, and given none they are of any size. usage: SEED
"""
import random
import sys

PRELUDE = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
typedef unsigned long long Word;
enum { Slots = 8, Length = 203 };
static Word State = 1, Checksum;
static unsigned Spread;
static std::string Texts[Slots];
static struct Block { unsigned char *Bytes; size_t Size; } Blocks[Slots];
static Word *Arrays[Slots];
int Ints[Slots][Length];
Word Words[Slots][Length];
float Floats[Slots][Length];
double Doubles[Slots][Length];
static inline unsigned draw() { return (State = State * 6364136223846793005 + 1) >> 40; }
static inline size_t size() { return draw() % Spread; }
static inline void mix(Word X) { Checksum = Checksum * 31 + X; }
static inline void order(int X) { mix((X > 0) - (X < 0)); }
__attribute__((noinline)) static void mix(const void *Start, size_t Size) {
  for (size_t I = 0; I < Size; ++I) mix(((const unsigned char *)Start)[I]);
}
static inline void refill(Block &B, void *New, size_t Size) {
  B = {(unsigned char *)memset(New, draw(), Size), Size};
}
"""
MAIN = """\
int main(int Count, char **) {
  Spread = Count > 1 ? 12 : 700;
  for (int S = 0; S < Slots; ++S)
    for (int I = 0; I < Length; ++I) {
      Words[S][I] = State * draw();
      Ints[S][I] = draw() %% 999;
      Doubles[S][I] = Floats[S][I] = draw() / 7777777.0;
    }
  for (int Run = 0; Run < (Count > 1 ? 20000 : 500); ++Run) {
    %s
    for (std::string &Text : Texts)
      if (Text.size() > 2 * Spread) mix(Text.data(), Text.size()), Text.resize(Spread);
  }
  for (int S = 0; S < Slots; ++S)
    for (int I = 0; I < Length; ++I) {
      Word Wide;
      unsigned Narrow;
      memcpy(&Wide, &Doubles[S][I], 8), memcpy(&Narrow, &Floats[S][I], 4);
      mix(Wide), mix(Narrow), mix(Words[S][I]), mix(Ints[S][I]);
    }
  printf("%%llu\\n", Checksum);
}"""


def slot(name):
    return f"{name}[{random.randrange(8)}]"


def string_statement():
    own, other = slot("Texts"), slot("Texts")
    literal = '"' + "".join(random.choices(["a", "b", "\\377"], k=random.randint(4, 9))) + '"'
    return random.choice([
        f"{own}.append({other}, 0, size());",
        f"{own}.append(size(), \"ab\\377\"[Checksum % 3]);",
        f"{own}.insert(draw() % ({own}.size() + 1), {literal});",
        f"{own}.replace(0, size(), {own}.data() + {own}.size() / 2, {own}.size() / 3);",
        f"{own} = {other};",
        f"{own}.resize(size(), 'b');",
        f"{own}.reserve(size());",
        f"try {{ {own}.erase(size(), 2); }} catch (std::exception &) {{ mix(1); }}",
        f"mix({own}.find({literal}, 0, 2) + {own}.rfind('a'));",
        f"order({own}.compare({literal}));"])


def comparison():
    own, other = (f"Texts[{number}]" for number in random.sample(range(8), 2))
    return random.choice([
        f"order(strcmp({own}.c_str(), {other}.c_str()));",
        f'order(strcmp("\\377abba", {own}.c_str()));',
        f"order(strncmp({own}.c_str(), {other}.c_str(), size()));",
        f"order({own}.compare({other}));"])


def allocation():
    block, array = slot("Blocks"), slot("Arrays")
    use = f"size_t N = size() + 1; Block &B = {block}; mix(B.Bytes, B.Size);"
    return random.choice([
        f"{{ {use} free(B.Bytes); refill(B, malloc(N), N); }}",
        f"{{ {use} free(B.Bytes); B = {{(unsigned char *)calloc(N, 3), N * 3}}; }}",
        f"{{ {use} refill(B, realloc(B.Bytes, N), N); }}",
        f"{{ {use} free(B.Bytes); B = {{}}; }}",
        f"if ({array}) mix(*{array}); delete[] {array}; {array} = new Word[size() + 1]{{State}};"])


def loop():
    def row(name):
        return f"{slot(name)}[I]"

    return "for (int I = 0; I < Length; ++I) " + random.choice([
        f"{row('Ints')} = ({row('Ints')} * {row('Ints')} + {row('Ints')} + 7) & 1023;",
        f"{row('Words')} += __builtin_popcountll({row('Words')}) + {row('Words')};",
        f"{row('Floats')} = {row('Floats')} * 0.37f + {row('Floats')} * 0.41f + 0.3f;",
        f"{row('Doubles')} = {row('Doubles')} * 0.63 + {row('Floats')} / 3.0;"])


random.seed(int(sys.argv[1]))
bodies = [[random.choice([string_statement, string_statement, comparison, allocation])()
           for _ in range(12)] for _ in range(5)]
bodies += [["if (draw() % 64) return;", *(loop() for _ in range(3))] for _ in range(3)]
print(PRELUDE)
for number, body in enumerate(bodies):
    print(f"__attribute__((noinline)) void f{number}() {{", *body, "}", sep="\n")
print(MAIN % " ".join(f"f{number}();" for number in range(len(bodies))))
