"""Collects figures cell by cell, and prints them as Markdown tables."""
import statistics
from dataclasses import dataclass, field

from .programs import Workload


@dataclass(eq=False)
class Table:
    title: str
    caption: str
    rows: dict[str, dict[str, str]] = field(default_factory=dict)

    def put(self, row: str, column: str, cell: str) -> None:
        self.rows.setdefault(row, {})[column] = cell

    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for cells in self.rows.values() for column in cells))

    def markdown(self) -> str:
        columns = self.columns()
        lines = [["", *columns], ["---", *("---:" for _ in columns)]]
        lines += [[row, *(cells.get(column, "") for column in columns)]
                  for row, cells in self.rows.items()]
        return "\n".join([f"### {self.title}", "", self.caption, "",
                          *(f"| {' | '.join(line)} |" for line in lines)])


class Summary(Table):
    """Ratios, and geometric means of each row's one-thread workloads."""

    MEANS = ("Mean", "Tuning", "Held out")

    def __init__(self, title: str, caption: str) -> None:
        super().__init__(title, caption)
        self.ratios: dict[tuple[str, str], list[float]] = {}

    def columns(self) -> list[str]:
        columns = super().columns()
        means = self.MEANS if set(self.MEANS) <= set(columns) else self.MEANS[:1]
        return [*means, *(column for column in columns if column not in self.MEANS)]

    def put_ratio(self, row: str, workload: Workload, ratio: float, digits: int = 2) -> None:
        if workload.threads == 1:
            for mean in ("Mean", "Held out" if workload.held_out else "Tuning"):
                ratios = self.ratios.setdefault((row, mean), [])
                ratios.append(ratio)
                self.put(row, mean, f"{statistics.geometric_mean(ratios):.{digits}f}")
        self.put(row, workload.name, f"{ratio:.{digits}f}")


class Report:
    def __init__(self, instructions: bool) -> None:
        self.summary = Summary("xpgo over stock Clang",
                               "Means are geometric, over the workloads with one thread.")
        against_plain = "as a ratio to the plain `-O2` Clang build's."
        speed = f"CPU time{' (instructions)' if instructions else ''}, {against_plain}"
        self.training = Table("Training cost", speed)
        self.threads = Table("Training with threads",
                             "The training cost in CPU time over the same cost with one thread.")
        self.optimized = Summary("Optimised, CPU time", f"CPU time, {against_plain}")
        self.instructions = Summary("Optimised, instructions", f"Instructions, {against_plain}")
        self.size = Summary("Code size", f"Bytes in `.text`, {against_plain}")
        self.memory = Summary("Peak memory", f"Resident size, {against_plain}")
        self.compile_instrumented = Table("Compile time, instrumenting",
                                          f"CPU time, {against_plain}")
        self.compile_optimized = Table("Compile time, with the profile",
                                       f"CPU time, {against_plain}")
        self.library = Summary("Training a shared library",
                               "Over the same sources, built in the same way as an executable.")
        self.cross = Summary("Under qemu", "CPU time of the emulator. The optimised program is "
                             "compared with stock Clang's from the same profile.")
        self.sampled = Summary("Sampling in production", "CPU time, unless a row says otherwise.")
        self.exchange = Table("Exchanging profiles with stock Clang",
                              "Ratios are of instructions, to stock Clang with its own profile.")
        self.gain_kept = Table("Gain kept", "By what the profile was trained on, in instructions: "
                               "(plain - given) / (plain - fresh).")
        self.weight_applied = Table("The host's profile on other targets",
                                    "The share of its weight that applies.")
        self.harm = Table("Wrong profiles", f"Instructions, {against_plain}")
        self.scaling = Table("Matching time", "In xpgo's use pass, from reading to annotating.")
        self.large = Table("A large program", "Times are CPU time. The ratio is xpgo's figure over "
                           "stock Clang's.")

    def markdown(self) -> str:
        return "\n\n".join(table.markdown() for table in vars(self).values() if table.rows)
