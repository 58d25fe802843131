// A hot call of a member that the C++ library defines is inlined, and a cold one is left alone.
// Every function keeps stock's hash.
//
// RUN: %{scratch} && clang++ -O2 -fprofile-generate=raw %s -o train && ./train
// RUN: llvm-profdata merge raw -o stock.profdata
// DEFINE: %{tuned-cxx} = xpgo-clang++ -O2 -fprofile-use=stock.profdata -Werror
// RUN: %{tuned-cxx} %s -S -o - -Rpass=xpgo-use 2> said | FileCheck %s
// RUN: grep 'exact.*, 0 matched (weight 0), 0 lost (weight 0), 0 not in the profile' said
// RUN: %{tuned-cxx} %s -S -o - -fplugin-arg-xpgo-tune=false | not FileCheck %s 2> /dev/null
//
// RUN: %{tuned-cxx} %s -o tuned -g -fno-exceptions -w && ./tuned
// RUN: %{tuned-cxx} %s -o tuned -flto=thin -fuse-ld=lld && ./tuned
// RUN: %{tuned-cxx} %s -o tuned -D_GLIBCXX_USE_CXX11_ABI=0 -w && ./tuned
//
// No other file gets a copy that was compiled with this one's flags.
// RUN: %{tuned-cxx} %s -c -o tuned.o && llvm-nm tuned.o | grep '\.xpgo$' > copies
// RUN: not grep -v ' t ' copies
//
// RUN: echo '#include <string>' > all.h && %{tuned-cxx} -x c++-header all.h -o all.pch
// RUN: %{tuned-cxx} %s -include-pch all.pch -S -o - | FileCheck %s

#include <string>

// CHECK-LABEL: {{^}}hot:
// CHECK-NOT:   {{(call|jmp).*(compare|_M_append)}}
// CHECK:       .Lfunc_end
extern "C" __attribute__((noinline)) bool hot(std::string &Text, const char *More) {
  Text += More;
  return Text.compare("abababab") == 0;
}

// CHECK-LABEL: {{^}}cold:
// CHECK:       compareEPKc@PLT
extern "C" __attribute__((noinline)) bool cold(const std::string &Text) {
  return Text.compare("other") == 0;
}

int main() {
  int Matches = 0;
  std::string Text;
  for (int Run = 0; Run < 100000; ++Run) {
    if (Run % 20 == 0)
      Text.clear();
    Matches += hot(Text, "ab");
  }
  return Matches != 5000 || cold(Text);
}
