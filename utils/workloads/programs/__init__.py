"""The real programs that are built and measured."""
from .applications import CPYTHON, ETHEREAL, VIM
from .libraries import FLAC, JSONCPP, LAME, RE2, YAML_CPP
from .portable import LEVELDB, LUA, SQLITE, ZSTD
from .program import Program, Workload

__all__ = ["LUA", "PORTABLE", "PROGRAMS", "SQLITE", "ZSTD", "Program", "Workload"]

PORTABLE = {program.name: program for program in (LUA, SQLITE, ZSTD, LEVELDB)}
PROGRAMS = PORTABLE | {program.name: program for program in (
    ETHEREAL, FLAC, JSONCPP, RE2, YAML_CPP, LAME, CPYTHON, VIM)}
