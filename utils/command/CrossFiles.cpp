//===- CrossFiles.cpp - Describe a cross target to CMake and Meson --------===//

#include "CrossFiles.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace xpgo {

static std::string quote(StringRef Text, char Mark, StringRef Special) {
  std::string Quoted(1, Mark);
  for (char Letter : Text) {
    if (Letter == Mark || Special.contains(Letter))
      Quoted += '\\';
    Quoted += Letter;
  }
  return Quoted + Mark;
}

static std::string forCMake(StringRef Text) { return quote(Text, '"', "\\$;"); }
static std::string forMeson(StringRef Text) { return quote(Text, '\'', "\\"); }

std::string cmakeToolchainFile(const Target &For, const Command &Runner) {
  std::string Text = "set(CMAKE_SYSTEM_NAME Linux)\n"
                     "set(CMAKE_SYSTEM_PROCESSOR " +
                     forCMake(For.Triple.getArchName()) + ")\n";
  if (!For.Sysroot.empty())
    Text += "set(CMAKE_SYSROOT " + forCMake(For.Sysroot) + ")\n";
  if (!Runner.empty())
    Text += "set(CMAKE_CROSSCOMPILING_EMULATOR " +
            join(map_range(Runner, forCMake), " ") + ")\n";
  return Text;
}

/// Meson's families leave out the byte order.
static StringRef mesonFamily(const Triple &Of) {
  if (Of.isPPC())
    return Of.isArch64Bit() ? "ppc64" : "ppc";
  if (Of.isMIPS())
    return Of.isArch64Bit() ? "mips64" : "mips";
  if (Of.isX86())
    return Of.isArch64Bit() ? "x86_64" : "x86";
  if (Of.isARM() || Of.isThumb())
    return "arm";
  return Of.isAArch64() ? "aarch64" : Of.getArchName();
}

std::string mesonCrossFile(const Target &For, StringRef CC, StringRef CXX,
                           const Command &Runner) {
  std::string Text =
      "[binaries]\nc = [" + forMeson(CC) + "]\ncpp = [" + forMeson(CXX) +
      "]\nar = " + forMeson(XPGO_LLVM_TOOLS "/llvm-ar") +
      "\nstrip = " + forMeson(XPGO_LLVM_TOOLS "/llvm-strip") + "\n";
  if (!Runner.empty())
    Text += "exe_wrapper = [" + join(map_range(Runner, forMeson), ", ") + "]\n";
  return Text + "\n[host_machine]\nsystem = 'linux'\ncpu_family = " +
         forMeson(mesonFamily(For.Triple)) +
         "\ncpu = " + forMeson(For.Triple.getArchName()) + "\nendian = " +
         forMeson(For.Triple.isLittleEndian() ? "little" : "big") + "\n";
}

} // namespace xpgo
