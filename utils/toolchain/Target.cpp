//===- Target.cpp - What is being built for, and what that needs ----------===//

#include "Target.h"
#include "CLibrary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace xpgo {
namespace {

/// Debian's names for a target. They serve advice and qemu, nothing else.
struct DebianPort {
  StringLiteral Triple;
  StringLiteral Architecture;
  StringLiteral Emulator;
};

constexpr DebianPort Ports[] = {
    {"aarch64-linux-gnu", "arm64", "aarch64"},
    {"arm-linux-gnueabi", "armel", "arm"},
    {"arm-linux-gnueabihf", "armhf", "arm"},
    {"i686-linux-gnu", "i386", "i386"},
    {"loongarch64-linux-gnu", "loong64", "loongarch64"},
    {"m68k-linux-gnu", "m68k", "m68k"},
    {"mips-linux-gnu", "mips", "mips"},
    {"mipsel-linux-gnu", "mipsel", "mipsel"},
    {"mips64-linux-gnuabi64", "mips64", "mips64"},
    {"mips64-linux-gnuabin32", "mipsn32", "mipsn32"},
    {"mips64el-linux-gnuabi64", "mips64el", "mips64el"},
    {"powerpc-linux-gnu", "powerpc", "ppc"},
    {"powerpc64-linux-gnu", "ppc64", "ppc64"},
    {"powerpc64le-linux-gnu", "ppc64el", "ppc64le"},
    {"riscv64-linux-gnu", "riscv64", "riscv64"},
    {"s390x-linux-gnu", "s390x", "s390x"},
    {"sparc64-linux-gnu", "sparc64", "sparc64"},
    {"x86_64-linux-gnu", "amd64", "x86_64"},
};

} // namespace

/// The port of the same architecture, with the same environment if there is
/// one.
static const DebianPort *portOf(const Triple &Wanted) {
  const DebianPort *Found = nullptr;
  for (const DebianPort &Port : Ports) {
    Triple Candidate(Triple::normalize(Port.Triple));
    if (Candidate.getArch() == Wanted.getArch() &&
        (!Found || Candidate.getEnvironment() == Wanted.getEnvironment()))
      Found = &Port;
  }
  return Found;
}

/// Clang finds Debian's cross packages only under Debian's name for the target.
static std::optional<std::string> betterSpelling(const Target &For) {
  const DebianPort *Port = portOf(For.Triple);
  if (!Port || (For.isHost() && For.Triple.isOSLinux()) ||
      (For.Triple.hasEnvironment() && !For.Triple.isGNUEnvironment()))
    return std::nullopt;
  Triple Debian(Triple::normalize(Port->Triple));
  if (For.Triple.isOSLinux()
          ? Debian.getArchName() == For.Triple.getArchName() &&
                Debian.getEnvironment() == For.Triple.getEnvironment()
          : !For.Triple.getOSName().empty())
    return std::nullopt;
  return ("write Debian's full triple, --target=" + Port->Triple).str();
}

Command Target::command(const Command &More) const {
  Command All = Clang.command();
  All.emplace_back("-Qunused-arguments");
  append_range(All, concat<const std::string>(Flags, More));
  return All;
}

Command Target::link() const {
  return ClangPlan::forLinking(command(LinkerFlags)).Link;
}

bool Target::isHost() const {
  return Triple.getArch() == llvm::Triple(sys::getProcessTriple()).getArch();
}

bool Target::isBareMetal() const {
  return Triple.isOSUnknown() && Triple.isOSBinFormatELF() &&
         any_of(split(Triple.str(), '-'), [](StringRef Part) {
           return is_contained({"none", "elf", "eabi", "eabihf"}, Part);
         });
}

Error Target::checkTrainable() const {
  if (Triple.isOSLinux() || isBareMetal())
    return Error::success();
  if (std::optional<std::string> Fix = betterSpelling(*this))
    return createStringError("the target '" + Triple.str() +
                             "' names no system; " + *Fix);
  return createStringError(
      "there is no runtime for '" + Triple.str() +
      "': it needs Linux or bare metal; train a Linux "
      "build, and give its profile to -fprofile-use for this target");
}

static Outcome askClang(const Target &For, const Command &Question) {
  return runQuietly(For.command(Question));
}

Error Target::checkFlags() const {
  Command Question{"-w", "-S", "-o", "/dev/null", "-xc", "/dev/null"};
  if (RefusesPIC)
    Question.emplace_back("-fno-pic");
  Outcome Trial = askClang(*this, Question);
  return Trial.succeeded()
             ? Error::success()
             : createStringError("Clang refuses the flags for " + Triple.str() +
                                 ":\n" + Trial.Output);
}

Target Target::withoutRefusedFlags() const {
  Target Accepted = *this;
  Accepted.Flags.clear();
  Command Doubtful;
  for (auto [Index, Flag] : enumerate(Flags)) {
    bool HasValue = Index + 1 < Flags.size() && Flags[Index + 1][0] != '-';
    bool TunesCode =
        StringRef(Flag).starts_with("-m") || StringRef(Flag).starts_with("-f");
    (TunesCode && !HasValue ? Doubtful : Accepted.Flags).push_back(Flag);
  }
  for (const std::string &Flag : Doubtful) {
    Accepted.Flags.push_back(Flag);
    if (errorToBool(Accepted.checkFlags()))
      Accepted.Flags.pop_back();
  }
  return Accepted;
}

/// Debian's package with the target's C and C++ libraries. Its name has the
/// version of the system's GCC.
static std::string sysrootPackage(const Target &For, const DebianPort &Port) {
  unsigned Newest = 12;
  std::error_code Problem;
  for (sys::fs::directory_iterator Entry("/usr/include/c++", Problem), End;
       Entry != End && !Problem; Entry.increment(Problem))
    if (unsigned Version = 0;
        to_integer(sys::path::filename(Entry->path()), Version))
      Newest = std::max(Newest, Version);
  return "libstdc++-" + utostr(Newest) + "-dev" +
         (For.isHost() ? "" : "-" + Port.Architecture.str() + "-cross");
}

/// Clang gives the linker a bare name for a file that it did not find.
static Error checkStartFiles(const Target &For) {
  for (StringRef File : For.link())
    if (File.starts_with("crtbegin"))
      return createStringError(
          "Clang does not find GCC's " + File + " for " + For.Triple.str() +
          "; name its folder with --gcc-install-dir=, or see "
          "cross-compiling.md for Yocto's layout");
  return Error::success();
}

Error Target::checkSysroot() const {
  if (Error Problem = checkCHeaders(*this))
    return Problem;
  if (askClang(*this,
               {"-fsyntax-only", "-xc", "-include", "pthread.h", "/dev/null"})
          .succeeded() &&
      sys::path::is_absolute(
          askClang(*this, {"-print-file-name=crt1.o"}).Output))
    return joinErrors(checkCLibrary(*this, {}), checkStartFiles(*this));
  std::string Fix = "give one with --sysroot=";
  const DebianPort *Port = portOf(Triple);
  if (Port && Triple.isGNUEnvironment())
    Fix = "install it with 'apt install " + sysrootPackage(*this, *Port) + "'";
  Fix = betterSpelling(*this).value_or(Fix);
  if (!Sysroot.empty())
    return createStringError("the sysroot '" + Sysroot +
                             "' has no C library for " + Triple.str() +
                             "; correct --sysroot=, or drop it and " + Fix);
  return createStringError("no sysroot (C library) was found for " +
                           Triple.str() + "; " + Fix);
}

Error Target::checkLinker() const {
  Command Question = LinkerFlags;
  append_range(Question, Command{"-###", "-nostdlib", "/dev/null"});
  Outcome Plan = askClang(*this, Question);
  auto Named = find_if(reverse(LinkerFlags),
                       [](StringRef Flag) { return !Flag.contains("rtlib"); });
  if (Named != LinkerFlags.rend())
    return Plan.succeeded()
               ? Error::success()
               : createStringError("the linker that '" + *Named +
                                   "' names was not found; for lld, run 'apt "
                                   "install lld-" +
                                   Twine(Clang.About.Major) + "'");
  // Clang falls back on the host's linker, which knows only the host.
  Command Link = link();
  std::string Linker = Link.empty() ? "" : Link.front();
  if (sys::fs::can_execute(Linker) &&
      (isHost() || !is_contained({"/usr/bin/ld", "/bin/ld"}, Linker)))
    return Error::success();
  const DebianPort *Port = portOf(Triple);
  // Clang looks for a linker whose name starts with the very triple.
  if (!isHost() && Triple.hasEnvironment() && !Triple.isGNUEnvironment())
    return createStringError("no linker was found for " + Triple.str() +
                             "; name one with --ld-path=, or use -fuse-ld=lld");
  std::string Package = "binutils";
  if (!isHost())
    Package += "-" + (Port ? Port->Triple.str() : Triple.str());
  return createStringError(
      "no linker was found for " + Triple.str() + "; " +
      betterSpelling(*this).value_or("install one with 'apt install " +
                                     Package + "'") +
      ", or use -fuse-ld=lld");
}

Error Target::checkServedBy(LinkerKind Linker, bool WithCounters) const {
  if (Linker == LinkerKind::LLD && Triple.getArch() == llvm::Triple::ppc64 &&
      !Triple.isPPC64ELFv2ABI())
    return createStringError("lld cannot link for " + Triple.str() +
                             ", whose ABI is ELFv1; use -fuse-ld=bfd or "
                             "-fuse-ld=gold, where xpgo's LTO works too");
  if (Linker == LinkerKind::Mold && Triple.getArch() == llvm::Triple::ppc64 &&
      WithCounters)
    return createStringError(
        "mold cannot link for " + Triple.str() +
        " with counters if it lacks R_PPC64_REL32, as 1.10 does; train with "
        "-fuse-ld=bfd or -fuse-ld=gold");
  if (Linker == LinkerKind::Mold && Triple.isMIPS())
    return createStringError("mold cannot link for " + Triple.str() +
                             "; use -fuse-ld=bfd or -fuse-ld=lld, where xpgo's "
                             "LTO works too");
  return Error::success();
}

Expected<Command> Target::emulator() const {
  if (isHost())
    return Command();
  const DebianPort *Port = portOf(Triple);
  std::string Name =
      ("qemu-" + (Port ? StringRef(Port->Emulator) : Triple.getArchName()))
          .str();
  ErrorOr<std::string> Path = sys::findProgramByName(Name);
  if (!Path)
    return createStringError(Name +
                             " was not found; install it with 'apt install "
                             "qemu-user'");
  return Command{*Path, "-L",
                 Sysroot.empty() && Port ? ("/usr/" + Port->Triple).str()
                                         : Sysroot};
}

} // namespace xpgo
