"""Makes a random program whose every branch, select, switch and call is a site of tally.h."""
import random
from dataclasses import dataclass, replace

NUM_FUNCTIONS = 12


@dataclass(frozen=True)
class Place:
    function: int
    depth: int = 0
    in_loop: bool = False
    may_jump: bool = True  # Not out of a guard, which has to restore the outer one.


class Program:
    def __init__(self, seed: int, cplusplus: bool) -> None:
        self.random, self.cplusplus = random.Random(seed), cplusplus
        self.num_sites = 0
        self.branches: set[int] = set()
        self.entries: dict[str, int] = {}
        self.calls: dict[int, list[str]] = {}  # The targets of the call in via_SITE.
        self.definitions: list[str] = []
        for number in reversed(range(NUM_FUNCTIONS)):
            self.define(number)
        starts = "".join(f"GUARDED(f{number}();) " for number in range(0, NUM_FUNCTIONS, 3))
        self.text = "\n".join([f"#define SEED {seed}", f"#define NUM_SITES {self.num_sites}",
                               '#include "tally.h"', *self.definitions,
                               f"UNCOUNTED void start(void) {{ {starts}}}\n"])

    def site(self) -> int:
        self.num_sites += 1
        return self.num_sites - 1

    def branch(self) -> int:
        self.branches.add(site := self.site())
        return site

    def define(self, number: int) -> None:
        parts = [self.block(Place(number)) for _ in range(3)]
        body = f"{parts[0]}\nagain: {parts[1]}\nonward: {parts[2]}\nend:;"
        if self.random.random() < 0.25:
            head = "static inline"
        else:
            head = "LINKAGE __attribute__((noinline))"
            self.entries[f"f{number}"] = site = self.site()
            body = f"note({site}, 0);\n{body}"
        self.definitions.append(f"{head} void f{number}(void) {{\n{body}\n}}")

    def block(self, place: Place) -> str:
        inner = replace(place, depth=place.depth + 1)
        statements = [self.statement(inner) for _ in range(self.random.randint(1, 3))]
        if self.cplusplus and self.random.random() < 0.15:
            statements.insert(0, f"Cleanup<{self.branch()}> Local;")
        # A call of its own keeps the optimiser from merging blocks.
        return "\n".join(["{", f"keep({self.site()});", *statements, "}"])

    def condition(self) -> str:
        operator = self.random.choice(["", "", "", "&&", "||"])
        first = f"decide({self.branch()})"
        return f"{first} {operator} decide({self.branch()})" if operator else first

    def statement(self, place: Place) -> str:
        kinds = [self.select, self.call, self.indirect_call, self.leave, self.jump]
        if place.depth < 3:
            kinds += [self.conditional, self.conditional, self.loop, self.switch, self.guarded]
        return self.random.choice(kinds)(place)

    def select(self, place: Place) -> str:
        return f"keep(decide({self.branch()}) ? 17 : 42);"

    def leave(self, place: Place) -> str:
        return "mayLeave();"

    def callees(self, place: Place, most: int) -> list[str]:
        later = [f"f{number}" for number in range(place.function + 1, NUM_FUNCTIONS)]
        return self.random.sample(later, min(most, len(later)))

    def call(self, place: Place) -> str:
        return "".join(f"if (decide({self.branch()})) {name}();" for name in self.callees(place, 1))

    def indirect_call(self, place: Place) -> str:
        targets = [name for name in self.callees(place, 8) if name in self.entries]
        if not targets:
            return ""
        self.calls[site := self.site()] = targets
        self.definitions.append(
            f"void (*Targets{site}[])(void) = {{{', '.join(targets)}}};\n"
            f"LINKAGE __attribute__((noinline)) void via_{site}(void) "
            f"{{ Targets{site}[choose({site}, {len(targets)})](); }}")
        return f"if (decide({self.branch()})) via_{site}();"

    def jump(self, place: Place) -> str:
        ways = ["return;", "goto again;", "goto onward;", "goto end;"] if place.may_jump else []
        if place.may_jump and not self.cplusplus:
            ways.append("static void *To[] = {&&end, &&again, &&onward}; goto *To[below(3)];")
        if place.in_loop:
            ways += ["break;", "continue;"]
        if not ways:
            return ""
        return f"if (decide({self.branch()})) {{ keep({self.site()}); {self.random.choice(ways)} }}"

    def conditional(self, place: Place) -> str:
        otherwise = f" else {self.block(place)}" if self.random.random() < 0.5 else ""
        return f"if ({self.condition()}) {self.block(place)}{otherwise}"

    def loop(self, place: Place) -> str:
        body = self.block(replace(place, in_loop=True))
        head = f"while (decide({self.branch()}))"
        return self.random.choice([f"{head} {body}", f"do {body} {head};"])

    def switch(self, place: Place) -> str:
        count = self.random.randint(3, 5)
        labels = [*(f"case {value}" for value in range(1, count)), "default"]
        arms = "\n".join(f"{label}: {self.block(place)} {self.random.choice(['', 'break;'])}"
                         for label in labels)
        return f"switch (choose({self.branch()}, {count})) {{\n{arms}\n}}"

    def guarded(self, place: Place) -> str:
        inside = place if self.cplusplus else replace(place, in_loop=False, may_jump=False)
        return f"GUARDED({self.block(inside)})"
