// A function with more counters than stock's has another hash, so the two never merge.
// RUN: %{scratch}
// RUN: clang -fprofile-instr-generate=stock.profraw -fcoverage-mapping %s -o stock && ./stock
// RUN: xpgo-clang -fprofile-instr-generate=own.profraw -fcoverage-mapping %s -o own && ./own
// RUN: llvm-profdata merge stock.profraw -o stock.profdata
// RUN: llvm-profdata merge own.profraw -o own.profdata
// RUN: llvm-profdata merge stock.profraw own.profraw -o both.profdata 2>&1 | count 0
// RUN: llvm-profdata show --all-functions both.profdata > records
// RUN: grep -x '  branches:' records | count 2
// RUN: grep -x '  straight:' records | count 1
// RUN: for P in stock own; do llvm-cov export $P -instr-profile=both.profdata -format=lcov | \
// RUN:   grep -x FNDA:10,branches || exit 1; done

// The counters are the same when the passes run in a step of their own.
// RUN: xpgo-clang -save-temps -fprofile-instr-generate=temps.profraw -fcoverage-mapping %s -o temps
// RUN: ./temps && cmp <(llvm-profdata merge --text temps.profraw) <(llvm-profdata merge --text own.profraw)

// -fprofile-instr-use makes of the new profile what stock Clang makes of its own.
// DEFINE: %{weights} = -Werror -S -emit-llvm %s -o - | grep -o '!"\(branch_w\|function_e\).*'
// RUN: clang -fprofile-instr-use=stock.profdata %{weights} > expected
// RUN: xpgo-clang -fprofile-instr-use=stock.profdata %{weights} | cmp - expected
// RUN: xpgo-clang -fprofile-instr-use=own.profdata %{weights} | cmp - expected
// RUN: xpgo-clang -fprofile-instr-use=own.profraw %{weights} | cmp - expected
// RUN: %{clang-plugin} -fprofile-instr-use=own.profdata %{weights} | cmp - expected
// RUN: xpgo-clang -fprofile-instr-use=both.profdata %{weights} | grep 'entry_count", i64 20}'

// xpgo 0.2 gave a function that forks more counters under stock's hash.
// RUN: llvm-profdata merge --text stock.profdata -o - | \
// RUN:   sed '/^branches/,/^$/{/Num Counters/{n;s/$/ + 1/;s/.*/expr &/e};s/^$/7\n/}' > old.proftext
// RUN: llvm-profdata merge old.proftext -o old.profdata
// RUN: xpgo-clang -fprofile-instr-use=old.profdata %{weights} | cmp - expected

// Without a mapping, the counters are stock's.
// RUN: xpgo-clang -fprofile-instr-generate=plain.profraw %s -o plain && ./plain
// RUN: llvm-profdata merge plain.profraw -o plain.profdata
// RUN: clang -fprofile-instr-use=plain.profdata %{weights} | cmp - expected

int straight(int N) { return N + 1; }

// Enough of them that Clang's hash is a digest.
int branches(int N) {
  if (N > 2 && N < 8 && N != 5)
    N = straight(N);
  while (N > 3 || N == 1)
    N -= N > 6 ? 2 : 1;
  return N;
}

int neverDefined(void);

int main(void) {
  // Probes must not keep code alive that Clang leaves out.
  if (sizeof(int) == 1) {
    neverDefined();
    return neverDefined();
  }
  for (int N = 0; N < 10; ++N)
    branches(N);
}
