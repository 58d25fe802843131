"""A generated program of any number of small functions, each with a name of its own."""
from dataclasses import dataclass
from pathlib import Path

from ..layout import DRIVERS, WORK
from .program import Program

FUNCTIONS_PER_MODULE = 1000


def function(name: str, number: int) -> str:
    """It has up to five branches. A quarter make an indirect call, and a tenth copy memory."""
    body = [f"if (x & {1 << bit}) x += {number};" for bit in range(number % 6)]
    if number % 4 == 0:
        body.append("x += Callbacks[x & 1](x);")
    if number % 10 == 1:
        body.append("__builtin_memcpy(Buffer, Buffer + 64, x & 63);")
    return f"__attribute__((used)) static int {name}(int x) {{ {' '.join(body)} return x; }}"


def module(index: int, functions: int) -> str:
    """Its entry point calls one function in seven."""
    names = [f"some_namespace_Class{index}_method{number}" for number in range(functions)]
    return "\n".join(["extern int (*Callbacks[2])(int);", "extern char Buffer[128];",
                      *(function(name, number) for number, name in enumerate(names)),
                      f"void runModule{index}(int x) {{", *(f"{name}(x);" for name in names[::7]),
                      "}\n"])


def source_texts(functions: int) -> dict[str, str]:
    sizes = [min(FUNCTIONS_PER_MODULE, functions - first)
             for first in range(0, functions, FUNCTIONS_PER_MODULE)]
    calls = "".join(f"void runModule{index}(int); runModule{index}(x);\n"
                    for index in range(len(sizes)))
    return {"main.c": (DRIVERS / "large_main.c").read_text(),
            "modules.c": f"void runModules(int x) {{\n{calls}}}\n",
            **{f"module{index}.c": module(index, size) for index, size in enumerate(sizes)}}


@dataclass(frozen=True)
class Synthetic(Program):
    def tree(self) -> Path:
        return WORK / "sources" / self.name


def generate(functions: int) -> Program:
    """Files that are already right are left alone, so that their builds are kept."""
    texts = source_texts(functions)
    program = Synthetic(name=f"functions-{functions}", package="", patterns=tuple(texts),
                        flags=("-O0", "-pthread"), libraries=("-pthread",), workloads=())
    program.tree().mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        file = program.tree() / name
        if not file.exists() or file.read_text() != text:
            file.write_text(text)
    return program
