// -fprofile-remapping-file follows a renamed namespace and type.

// RUN: %{scratch}
// RUN: clang++ -DSPACE=before -DNUMBER=int -fprofile-generate=raw %s && ./a.out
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

// The same for a front-end profile, which Clang applies itself.
// RUN: clang++ -DSPACE=before -DNUMBER=int -fprofile-instr-generate=front.profraw %s && ./a.out
// DEFINE: %{front} = %{use} -fprofile-use=front.profraw -fprofile-remapping-file
// RUN: for rules in 'my renames' returns wide; do %{front}="$rules" | FileCheck %s || exit; done

// RUN: printf 'type i l\n\nname 6before\n' > broken
// RUN: not %{use} -fprofile-remapping-file=broken 2>&1 | FileCheck %s --check-prefix=BROKEN
// RUN: not %{front}=broken 2>&1 | FileCheck %s --check-prefix=BROKEN
// BROKEN: error: xpgo: broken:3: Expected 'kind mangled_name mangled_name'

namespace SPACE {
void work(NUMBER) {}
} // namespace SPACE

int main() {
  for (int Call = 0; Call < 9; ++Call)
    SPACE::work(Call);
}
