// The runtime is told whether the program calls the functions that control it.

// DEFINE: %{ir} = %{clang-plugin} -fprofile-generate -S -emit-llvm %s -o -
// RUN: %{ir} -DCALLEE=__llvm_profile_write_file | grep __xpgo_is_controlled
// RUN: %{ir} -DCALLEE=__llvm_profile_reset_counters | grep __xpgo_is_controlled
// RUN: %{ir} -DCALLEE=other | not grep __xpgo_is_controlled

void CALLEE(void);

void run(void (*Indirect)(void)) {
  Indirect();
  CALLEE();
}
