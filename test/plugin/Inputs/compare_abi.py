"""Compares the attributes on xpgo's runtime calls with Clang's for the same C prototypes."""
import re
import subprocess
import sys

TARGETS = """s390x-linux-gnu powerpc64-linux-gnu powerpc64le-linux-gnu sparc64-linux-gnu
ve-linux-gnu mips64-linux-gnuabi64 mips64-linux-gnuabin32 riscv64-linux-gnu loongarch64-linux-gnu
mips-linux-gnu x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu arm-linux-gnueabihf
powerpc-linux-gnu riscv32-linux-gnu""".split()
INSTRUMENTED = "void dispatch(void (*target)(void)) { target(); }"
BY_HAND = """
void __llvm_profile_instrument_target(__UINT64_TYPE__, void *, unsigned);
void *__xpgo_attach_thread(void *, void *);
void use(__UINT64_TYPE__ value, void *p) {
  __llvm_profile_instrument_target(value, p, 0);
  __xpgo_attach_thread(p, p);
}"""


def compile_to(kind, command, source):
    return subprocess.run([*command, *kind, "-O1", "-xc", "-", "-o", "-"], input=source.encode(),
                          stdout=subprocess.PIPE, check=True).stdout


def signatures(command, source):
    """The types and extensions on each declaration and call of a runtime function."""
    ir = compile_to(["-S", "-emit-llvm"], command, source).decode()
    found = set()
    for kind, name, arguments in re.findall(
            r"(declare|call) [^@\n]*@(__llvm_profile_instrument_target|__xpgo_attach_thread)"
            r"\((.*)", ir):
        while "(" in arguments:  # A constant expression.
            arguments = re.sub(r"\([^()]*\)", "", arguments)
        found.add((kind, name, tuple(
            (argument.split()[0], *re.findall(r"zeroext|signext", argument))
            for argument in arguments.split(")")[0].split(","))))
    return found


extensions = set()
for target in TARGETS:
    wanted = signatures(["clang", f"--target={target}"], BY_HAND)
    assert len(wanted) == 4, wanted
    for model in "-fPIE", "-fPIC":
        plugin = [*sys.argv[1:], f"--target={target}", model, "-fprofile-generate"]
        got = signatures(plugin, INSTRUMENTED)
        assert got == wanted, f"{target} {model}: {sorted(got)}, but Clang has {sorted(wanted)}"
        assert compile_to(["-c"], plugin, INSTRUMENTED).startswith(b"\x7fELF")
    extensions |= {arguments[-1] for _, _, arguments in wanted}
assert extensions >= {("i32",), ("i32", "zeroext"), ("i32", "signext")}, extensions
