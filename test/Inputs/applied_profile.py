"""Reads the counts that -fprofile-use wrote into a module of textual IR."""
import re

from workloads.process import Failure


class Module:
    def __init__(self, ir: str) -> None:
        self.functions = {found[1]: found[0] for found in
                          re.finditer(r"^define [^@\n]*@([^(\n]*)\(.*?^}", ir, re.M | re.S)}
        self.nodes = {number: (kind, [int(word) for word in re.findall(r"i\d+ (-?\d+)", rest)])
                      for number, kind, rest in re.findall(r'^(!\d+) = !{!"(\w+)"(.*)}', ir, re.M)}

    def body(self, function: str) -> str:
        """Of the function with that name, or else of the one with it in its mangled name."""
        for name in sorted(self.functions, key=len):
            if name == function or f"{len(function)}{function}" in name:
                return self.functions[name]
        raise Failure(f"there is no definition of {function}")

    def numbers(self, code: str, kind: str) -> list[list[int]]:
        nodes = (self.nodes[number] for number in re.findall(r"!prof (!\d+)", code))
        return [numbers for own_kind, numbers in nodes if own_kind == kind]

    def entry_count(self, function: str) -> int:
        counts = self.numbers(self.body(function), "function_entry_count")
        if not counts:
            raise Failure(f"{function} has no entry count")
        return counts[0][0]
