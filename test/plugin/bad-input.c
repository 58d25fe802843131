// Mistakes get an error that names the cause and the fix.

// REQUIRES: clang-21-or-later
// RUN: %{scratch}
// RUN: not %{clang-plugin} -fprofile-generate -fplugin-arg-xpgo-colour=red -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OPTION
// OPTION: error: xpgo: unknown option 'colour'; the options are {{.*}}counters=thread|atomic|relaxed

// RUN: not %{clang-plugin} -fprofile-generate -fplugin-arg-xpgo-counters=fast -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VALUE
// VALUE: error: xpgo: bad value in option 'counters=fast'; write counters=thread|atomic|relaxed

// RUN: for target in i686-w64-mingw32 arm64-apple-macos x86_64-freebsd wasm32-unknown-unknown; do \
// RUN:   not %{clang-plugin} --target=$target -fprofile-generate -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SYSTEM --implicit-check-not=error: || exit; done
// SYSTEM: error: xpgo: cannot instrument for '{{.*}}': the runtime needs Linux

// RUN: not clang-%{old-major} -Xclang -load -Xclang %{build}/lib/xpgo.so -fprofile-generate -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=VERSION
// VERSION: error: this plugin is for Clang and LLVM version {{[0-9]+}}, {{.*}}libLLVM-{{1[47]}}
// VERSION: use xpgo-clang

// Clang runs no frontend action here, and stock's passes must not stand in silently.
// RUN: clang -S -emit-llvm %s -o input.ll
// RUN: not %{clang-plugin} -fprofile-generate -c input.ll 2>&1 | FileCheck %s --check-prefix=IR
// RUN: not %{clang-plugin} -fprofile-generate -save-temps -c %s 2>&1 | FileCheck %s --check-prefix=IR
// IR: use xpgo-clang, or add -fpass-plugin=

// Front-end counters that are still to be lowered, likewise.
// RUN: clang -fprofile-instr-generate -S -emit-llvm -Xclang -disable-llvm-passes %s -o marked.ll
// RUN: %{clang-plugin} -fprofile-instr-generate -c marked.ll 2>&1 | FileCheck %s --check-prefix=MARKED
// MARKED: warning: 'marked.ll' has Clang's own counters, {{.*}}add -fpass-plugin=
// RUN: %{clang-plugin} -fprofile-instr-generate -fpass-plugin=%{build}/lib/xpgo-passes.so -c marked.ll \
// RUN:   2>&1 | count 0
// RUN: llvm-readelf -S marked.o | grep xpgo_counters
// RUN: %{clang-plugin} -c input.ll 2>&1 | count 0

// Clang would instrument the wrong functions, or crash.
// RUN: printf '\nfun:other\rfun:main\r' > returns.list && printf '\xef\xbb\xbffun:main\n' > marked.list
// RUN: echo fun:main | iconv -t utf-16 > wide.list
// RUN: not %{clang-plugin} -fprofile-generate -fprofile-list=returns.list -c %s 2>&1 \
// RUN:   | grep 'error: xpgo: returns.list:2: .*save it with LF or CRLF'
// RUN: for list in marked wide; do not xpgo-clang -fprofile-generate -fprofile-list=$list.list -c %s 2>&1 \
// RUN:   | grep "error: $list.list:1: .*save it as UTF-8" || exit; done

// RUN: not %{opt} -passes='xpgo-lower<colour=red>' input.ll -disable-output 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PARAMETER
// PARAMETER: xpgo-lower: error: unknown option 'colour'

int main(void) { return 0; }
