// -fprofile-remapping-file follows a renamed namespace and type.

// RUN: %{scratch}
// RUN: clang++-22 -DSPACE=before -DNUMBER=int -fprofile-generate=raw %s && ./a.out
// DEFINE: %{use} = xpgo-clang++ -DSPACE=after -DNUMBER=long -fprofile-use=raw -S -emit-llvm %s -o -
// RUN: %{use} | FileCheck %s --check-prefix=WITHOUT
// WITHOUT: define {{.*}} @_ZN5after4workEl({{[^!]*$}}

// RUN: printf '# Renames\r\n\r\n  \r\nname 6before 5after\r\ntype\ti l \r\n' > 'my renames'
// RUN: %{use} -fprofile-remapping-file='my renames' | FileCheck %s
// CHECK: define {{.*}} @_ZN5after4workEl({{.*}} !prof [[COUNT:![0-9]+]]
// CHECK: [[COUNT]] = !{!"function_entry_count", i64 9}

// RUN: printf '# Renames\rname 6before 5after\rtype i l\r' > returns
// RUN: %{use} -fprofile-remapping-file=returns | FileCheck %s
// RUN: iconv -t utf-16 'my renames' > wide && %{use} -fprofile-remapping-file=wide | FileCheck %s

// Clang applies a front-end profile itself, and would take that file for one comment.
// RUN: clang++-22 -DSPACE=before -DNUMBER=int -fprofile-instr-generate=front.profraw %s && ./a.out
// RUN: printf 'name 6before 5after\r\n\r\ntype i l\r\n' > crlf
// RUN: %{use} -fprofile-use=front.profraw -fprofile-remapping-file=crlf | FileCheck %s
// RUN: not %{use} -fprofile-use=front.profraw -fprofile-remapping-file=returns 2>&1 \
// RUN:   | grep 'error: xpgo: returns:1: Clang misreads a remapping file'

// RUN: printf 'type i l\n\nname 6before\n' > broken
// RUN: not %{use} -fprofile-remapping-file=broken 2>&1 | FileCheck %s --check-prefix=BROKEN
// BROKEN: error: xpgo: broken:3: Expected 'kind mangled_name mangled_name'

namespace SPACE {
void work(NUMBER) {}
} // namespace SPACE

int main() {
  for (int Call = 0; Call < 9; ++Call)
    SPACE::work(Call);
}
