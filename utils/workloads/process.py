"""Runs a command and takes its CPU time."""
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, TypeVar

Command = Sequence[str | Path]
Item = TypeVar("Item")
Result = TypeVar("Result")

TIMEOUT_SECONDS = 1800
# These would send a profile elsewhere than the folder that the build names.
PROFILE_VARIABLES = ("LLVM_PROFILE_FILE", "GCOV_PREFIX", "GCOV_PREFIX_STRIP")


class Failure(Exception):
    """A step that went wrong, worded for the user."""


@dataclass(frozen=True)
class Finished:
    stdout: bytes
    stderr: str
    cpu_seconds: float

    @property
    def text(self) -> str:
        return self.stdout.decode(errors="replace").strip()


def run(command: Command, cwd: Path | None = None, killed_by: int = 0) -> Finished:
    """Fails unless the command succeeds, or ends by the signal that `killed_by` names."""
    words = [str(word) for word in command]
    environment = {k: v for k, v in os.environ.items() if k not in PROFILE_VARIABLES}
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            child = subprocess.Popen(words, cwd=cwd, env=environment, stdin=subprocess.DEVNULL,
                                     stdout=stdout, stderr=stderr)
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from None
        watchdog = threading.Timer(TIMEOUT_SECONDS, child.kill)
        watchdog.daemon = True
        watchdog.start()
        # Only wait4 gives one child's CPU time while others run beside it.
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = code = os.waitstatus_to_exitcode(status)
        watchdog.cancel()
        stdout.seek(0)
        stderr.seek(0)
        finished = Finished(stdout.read(), stderr.read().decode(errors="replace"),
                            usage.ru_utime + usage.ru_stime)
    if code != -killed_by:
        ending = f"exit status {code}" if code >= 0 else signal.strsignal(-code)
        place = f"cd {shlex.quote(str(cwd))} && " if cwd else ""
        raise Failure(f"{ending}: {place}{shlex.join(words)}\n{finished.stderr[:4000]}".strip())
    return finished


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(function, items))


def require(fixes: Mapping[str, str]) -> None:
    """Reports every missing program or path at once, each with the command that provides it."""
    missing = [f"\n  {tool} (run {fix})" for tool, fix in fixes.items()
               if not (os.path.exists(tool) if os.path.isabs(tool) else shutil.which(tool))]
    if missing:
        raise Failure("these are missing:" + "".join(missing))


def exit_with(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
