"""Prints a random C++ program whose output depends on every value that it computes.

Its branches are biased. Given an argument, the program keeps to their bias, and given none, it
goes against it as often as not. usage: SEED
"""
import random
import sys

NUM_FUNCTIONS = 10
PRELUDE = """\
#include <stdio.h>
#include <string.h>
typedef unsigned long long Word;
static Word State = 1, Checksum;
static unsigned Rarity;
static unsigned char Bytes[256];
static inline unsigned draw() { return (State = State * 6364136223846793005 + 1) >> 40; }
static inline bool rarely() { return (draw() & Rarity) == 0; }
__attribute__((noinline)) static Word mix(Word X) { return Checksum = Checksum * 31 + X; }
__attribute__((noinline)) static void fail(Word X) { throw X; }
"""
MAIN = """\
int main(int Count, char **) {
  Rarity = Count > 1 ? 255 : 1;
  for (int Run = 0; Run < (Count > 1 ? 3000 : 300); ++Run) {
    %s
  }
  for (Word Byte : Bytes) mix(Byte);
  printf("%%llu\\n", Checksum);
}"""


class Function:
    def __init__(self, number, callees):
        self.name, self.callees = f"f{number}", callees
        self.arity = random.randint(1, 8)
        self.variables = [f"V{index}" for index in range(self.arity + random.randint(0, 14))]

    def value(self):
        left, right = random.choices(self.variables, k=2)
        return f"({left} {random.choice('+-^*|')} {right})"

    def call(self, value):
        return f"{self.name}({', '.join(value() for _ in range(self.arity))})"

    def block(self, depth):
        return "{\n" + "\n".join(self.statement(depth + 1)
                                 for _ in range(random.randint(1, 3))) + "\n}"

    def statement(self, depth):
        target, other = random.choices(self.variables, k=2)
        size = f"{random.choice([1, 4, 8, 16, 30])} + draw() % (rarely() ? 40 : 5)"
        simple = [f"{target} += {self.value()} >> 3;"] * 4 + [
            f"if (rarely()) {target} ^= mix({self.value()});",
            f"{target} += mix({other});",
            f"if (rarely() && rarely()) fail({other});",
            f"if (rarely()) return {self.value()};",
            "if (draw() % 4 == 0) goto Done;",
            f"memmove(Bytes + {target} % 128, Bytes + {other} % 128, {size});",
            f"{target} += memcmp(Bytes + {target} % 128, Bytes + {other} % 128, {size}) < 0;",
            f"Bytes[{target} % 256] = {other};"]
        if self.callees:
            call = random.choice(self.callees).call(self.value)
            simple += [f"if (draw() % 4 == 0) {target} += {call};"]
        if depth > 2 or random.random() < 0.4:
            return random.choice(simple)
        return self.compound(depth)

    def compound(self, depth):
        kind = random.choice(["rare", "even", "loop", "switch", "try"])
        if kind == "rare":
            return f"if (rarely()) {self.block(depth)}"
        if kind == "even":
            return f"if (draw() & 1) {self.block(depth)} else {self.block(depth)}"
        if kind == "loop":
            return f"for (unsigned Left = draw() % 5; Left; --Left) {self.block(depth)}"
        if kind == "try":
            return (f"try {self.block(depth)} "
                    f"catch (Word Thrown) {{ {random.choice(self.variables)} += Thrown; }}")
        cases = "".join(f"case {number}: {self.block(depth + 1)} "
                        f"{random.choice(['break;', 'break;', ''])}\n" for number in range(6))
        return f"switch ((unsigned char)(rarely() ? draw() : Bytes[draw() % 9] % 2 + draw() % 5))" \
               f" {{\n{cases}}}"

    def definition(self):
        parameters = ", ".join(f"Word {name}" for name in self.variables[:self.arity])
        others = "".join(f"Word {name} = draw();\n" for name in self.variables[self.arity:])
        result = " + 3 * ".join(random.sample(self.variables, min(4, len(self.variables))))
        return (f"__attribute__((noinline)) Word {self.name}({parameters}) {{\n{others}"
                f"{self.block(0)}\n{self.block(0)}\nDone: return {result};\n}}")


random.seed(int(sys.argv[1]))
functions = []
for number in range(NUM_FUNCTIONS):
    functions.append(Function(number, functions[-3:]))
print(PRELUDE, *(function.definition() for function in functions), sep="\n")
print(MAIN % "\n    ".join(f"try {{ mix({function.call(lambda: 'Run + State')}); }} "
                           "catch (Word Thrown) { mix(Thrown); }" for function in functions))
