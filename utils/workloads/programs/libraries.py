"""Libraries that a driver of ours runs, on the host only."""
import sys
from functools import partial
from pathlib import Path

from ..generated import json_records, music, yaml_records
from ..inputs import linux_headers, llvm_headers
from ..process import require, run
from .program import Program, Workload

TRAINING_MUSIC = partial(music, seconds=8, seed=1)


def prepare_re2(tree: Path) -> None:
    """Debian's package leaves out the generated tables."""
    require(dict.fromkeys(["perl", "/usr/share/unicode/UnicodeData.txt"], "utils/setup benchmark"))
    reader = tree / "re2/unicode.py"
    reader.write_text(reader.read_text().replace("from six.moves import urllib", "import urllib"))
    for interpreter, script in (("perl", "make_perl_groups.pl"),
                                (sys.executable, "make_unicode_groups.py"),
                                (sys.executable, "make_unicode_casefold.py")):
        table = tree / "re2" / Path(script.removeprefix("make_")).with_suffix(".cc")
        table.write_bytes(run([interpreter, script], table.parent).stdout)


FLAC = Program(
    name="flac",
    package="flac",
    patterns=("src/libFLAC/*.c",),
    excluded=("src/libFLAC/ogg_*", "src/libFLAC/*_intrin_*", "src/libFLAC/metadata_iterators.c"),
    driver="flac_encode.c",
    flags=("-Iinclude", "-Isrc/libFLAC/include", "-DNDEBUG", "-DFLAC__NO_ASM", "-DFLAC__HAS_OGG=0",
           "-DHAVE_LROUND=1", "-DHAVE_STDINT_H", "-DHAVE_BSWAP16", "-DHAVE_BSWAP32",
           "-DENABLE_64_BIT_WORDS=1", '-DPACKAGE_VERSION="any"'),
    libraries=("-lm",),
    workloads=(Workload("flac", (TRAINING_MUSIC,), (partial(music, seconds=80, seed=2),)),),
)
LAME = Program(
    name="lame",
    package="lame",
    patterns=("libmp3lame/*.c",),
    driver="lame_encode.c",
    flags=("-Iinclude", "-Ilibmp3lame", "-DNDEBUG", "-DSTDC_HEADERS", "-DHAVE_STDINT_H",
           "-Dieee754_float32_t=float", "-w"),
    libraries=("-lm",),
    workloads=(Workload("lame", (TRAINING_MUSIC,), (partial(music, seconds=40, seed=2),),
                        held_out=True),),
)
JSONCPP = Program(
    name="jsoncpp",
    package="libjsoncpp",
    patterns=("src/lib_json/*.cpp",),
    driver="jsoncpp_rewrite.cpp",
    flags=("-Iinclude", "-DNDEBUG"),
    libraries=("-lstdc++", "-lm"),
    workloads=(Workload("jsoncpp", (partial(json_records, count=3_000, seed=1),),
                        (partial(json_records, count=20_000, seed=2),)),),
)
YAML_CPP = Program(
    name="yaml-cpp",
    package="yaml-cpp",
    patterns=("src/*.cpp",),
    driver="yaml_rewrite.cpp",
    flags=("-Iinclude", "-DNDEBUG"),
    libraries=("-lstdc++", "-lm"),
    workloads=(Workload("yaml-cpp", (partial(yaml_records, count=1_000, seed=1),),
                        (partial(yaml_records, count=5_000, seed=2),), held_out=True),),
)
RE2 = Program(
    name="re2",
    package="re2",
    suite="bookworm",  # Later releases need Abseil.
    patterns=("re2/*.cc", "util/rune.cc", "util/strutil.cc"),
    driver="re2_search.cpp",
    flags=("-I.", "-DNDEBUG", "-pthread"),
    libraries=("-lstdc++", "-lm", "-pthread"),
    workloads=(Workload("re2", (linux_headers,), (llvm_headers,)),),
    prepare=prepare_re2,
)
