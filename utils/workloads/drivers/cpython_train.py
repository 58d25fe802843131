"""Runs `python -m test` with these arguments, and lists the extension modules that it loads."""
import os
import runpy
import sys

LIST = os.path.abspath("loaded-modules")


def note_module(event: str, arguments: tuple[object, ...]) -> None:
    if event == "import" and str(arguments[1]).endswith(".so"):
        with open(LIST, "a") as file:
            print(arguments[0], file=file)


sys.addaudithook(note_module)
runpy.run_module("test", run_name="__main__", alter_sys=True)
