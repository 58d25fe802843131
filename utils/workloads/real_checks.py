"""What every real build must show once xpgo has optimised it."""
import json
import os
from dataclasses import dataclass
from pathlib import Path

from .process import Command, Failure, Finished, run
from .targets import Target

JOBS = f"-j{len(os.sched_getaffinity(0))}"


@dataclass(frozen=True)
class Account:
    functions: set[str]  # Those that ran.
    promoted_calls: int

    def describe(self, seconds: float) -> str:
        return (f"{len(self.functions)} functions exact, {self.promoted_calls} calls promoted, "
                f"{seconds:.0f} s of CPU")


@dataclass(frozen=True)
class Trial:
    """One project's build for one target, in an empty folder."""
    xpgo: Path
    target: Target
    level: str
    scratch: Path

    @property
    def tree(self) -> Path:
        return self.scratch / "tree"

    def run(self, command: Command, folder: str = ".") -> Finished:
        """As a user would, with xpgo on PATH."""
        return run(["env", f"XDG_CACHE_HOME={self.scratch.parent}/cache",
                    f"PATH={self.xpgo.parent}:{os.environ['PATH']}", *command], self.tree / folder)

    def optimize(self, *options: str, folder: str = ".") -> float:
        """Returns the CPU time."""
        return self.run([self.xpgo, "optimize", *self.target.flags, *options], folder).cpu_seconds

    def check_account(self, executable: Path, *options: str, folder: str = ".") -> Account:
        """Fails unless all of the profile applied, and no counter is left."""
        if b"__xpgo_runtime" in executable.read_bytes():
            raise Failure("the program is still instrumented")
        report = json.loads(self.run([self.xpgo, "report", "--json", *options], folder).stdout)
        inexact = [row["name"] for row in report["functions"] if row["fit"] != "exact"]
        if inexact:
            raise Failure(f"the profile did not apply exactly to {', '.join(inexact[:10])}")
        return Account({row["profile_name"] for row in report["functions"]},
                       len(report["promoted_calls"]))
