"""Redis through one xpgo optimize command, with its own server and clients on loopback."""
import socket

from . import debian_source
from .process import Failure
from .real_checks import JOBS, Trial

REQUESTS = 5000
SERVER_FUNCTIONS = {"incrCommand", "processCommand"}
CLIENT_FUNCTIONS = ("redis-benchmark.c;", "redis-cli.c;")


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def optimize_redis(trial: Trial) -> str:
    debian_source.unpack("trixie", "redis", trial.scratch)
    port = free_port()
    address = f"-h 127.0.0.1 -p {port}"
    make = f"make {JOBS}"
    if trial.target.triple:
        # Debian's makefiles take the target, and its hardening flags, from these variables.
        make = f"dpkg-architecture --force --host-type {trial.target.triple} --command {make}"
    # A sysroot has no locales, and Redis does not start without the one that it is given.
    serve = f"LC_ALL=C $RUN src/redis-server --bind 127.0.0.1 --port {port} --save ''"
    ready = f"$RUN src/redis-cli {address} ping"
    load = f"$RUN src/redis-benchmark {address} -q -n {REQUESTS}"
    seconds = trial.optimize("--build", f"make distclean && {make}", "--serve", serve,
                             "--ready", ready, "--train", load)

    account = trial.check_account(trial.tree / "src/redis-server")
    if missing := SERVER_FUNCTIONS - account.functions:
        raise Failure(f"the profile lacks {', '.join(missing)}")
    if strays := [name for name in account.functions if name.startswith(CLIENT_FUNCTIONS)]:
        raise Failure(f"the profile has a client's functions, such as {strays[0]}")

    counted = trial.run(["env", f"RUN={' '.join(trial.target.emulator)}", "sh", "-c", f"""
        {serve} >&2 & trap "kill $!; wait" EXIT
        for try in $(seq 600); do {ready} >&2 && break; sleep 0.1; done
        {load} -t incr >&2 && $RUN src/redis-cli {address} get counter:__rand_int__"""]).text
    if counted != str(REQUESTS):
        raise Failure(f"the optimised server counted {counted} of {REQUESTS} increments")
    return account.describe(seconds)
