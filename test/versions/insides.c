// Where xpgo relies on LLVM's insides, a compile says so if they have changed.

// RUN: %{scratch}
// DEFINE: %{renamed} = sed "s/$name/$(echo $name | tr P Q)/" %{build}/lib/xpgo-passes.so > old.so

// An xpgo that knows a stock pass by another name than LLVM does.
// RUN: for name in PGOInstrumentationUse PGOMemOPSizeOpt LoopVectorizePass; do %{renamed} && \
// RUN:   not clang -O2 -fpass-plugin=./old.so -fprofile-generate -c %s 2>&1 | \
// RUN:   grep "error: xpgo: this LLVM has no pass named $(echo $name | tr P Q)" || exit; done

// Every switch that xpgo reads or sets is one of LLVM's. These came after 19.
// RUN: clang -mllvm --help-hidden -c %s > switches
// RUN: grep -ohE '(valueOf<.*>|lookup)\("[a-z-]+"' %{source}/llvm-passes/{StockSwitches,Use/Untrained}.cpp | \
// RUN:   cut -d '"' -f 2 > wanted
// RUN: %if !clang-20-or-later %{ sed -i -E '/loop-entries|cold-function|as-cold|cold-instrument/d' wanted %}
// RUN: test $(wc -l < wanted) -gt 10
// RUN: for switch in $(cat wanted); do grep -E -- "--$switch[ =]" switches || exit; done

int main(void) {}
