//===- LinkerPlugin.cpp - xpgo-linker.so, for GNU ld, gold and mold -------===//
//
// These linkers do LTO through LLVM's plugin, LLVMgold.so, which has no option
// that loads a pass plugin. But the configuration that it gives to lto::LTO has
// a field for one. So this plugin redirects LLVMgold's call of that constructor
// and fills the field in. If it cannot, the link fails.
//
// Clang names LLVMgold first. GNU ld and gold load both plugins. mold loads
// only the last, which then starts LLVMgold and hands it its options.
//
// In the same way it shows LLVMgold, and lld, the bitcode in xpgo's objects.
//
//===----------------------------------------------------------------------===//

#include "HiddenBitcode.h"
#include "Imports.h"
#include "LTOVersion.h"
#include "llvm/LTO/LTO.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include <dlfcn.h>
#include <link.h>
#include <plugin-api.h>

using namespace llvm;

static constexpr StringLiteral InputFileCreator =
    "_ZN4llvm3lto9InputFile6createENS_15MemoryBufferRefE";
static constexpr StringLiteral BitcodeFinder =
    "_ZN4llvm6object12IRObjectFile22findBitcodeInMemBufferENS_"
    "15MemoryBufferRefE";

static std::string passesPath() {
  Dl_info Self{};
  dladdr(reinterpret_cast<void *>(&passesPath), &Self);
  return (sys::path::parent_path(Self.dli_fname) + "/xpgo-passes.so").str();
}

/// The `-xpgo=` option of xpgo-passes.so, once that is loaded.
static cl::list<std::string> &passOptions() {
  return *static_cast<cl::list<std::string> *>(
      cl::getRegisteredOptions().lookup("xpgo"));
}

static void constructWithPasses(lto::LTO *Place, lto::Config Config,
                                lto::ThinBackend Backend, unsigned Partitions,
                                lto::LTO::LTOKind Kind) {
  xpgo::passPluginsOf(Config).push_back(passesPath());
  // These only go into the key of the ThinLTO cache.
  append_range(Config.MllvmArgs, passOptions());
  new (Place) lto::LTO(std::move(Config), std::move(Backend), Partitions, Kind);
}

static Expected<std::unique_ptr<lto::InputFile>>
createInputFile(MemoryBufferRef File) {
  return lto::InputFile::create(xpgo::revealBitcode(File));
}

static Expected<MemoryBufferRef> findBitcode(MemoryBufferRef File) {
  return object::IRObjectFile::findBitcodeInMemBuffer(
      xpgo::revealBitcode(File));
}

/// Not by a status, since the link must never go on with stock's passes.
[[noreturn]] static void fail(const Twine &Cause) {
  errs() << "xpgo: error: cannot run xpgo's passes in this linker: " << Cause
         << "; install xpgo and LLVM " << XPGO_LLVM_MAJOR
         << "'s packages again\n";
  std::_Exit(EXIT_FAILURE);
}

template <typename Function>
static void redirect(void *Library, StringRef Symbol, Function *Replacement) {
  if (!xpgo::redirectImport(Library, Symbol,
                            reinterpret_cast<void *>(Replacement)))
    fail("it does not take '" + Symbol + "' from the shared LLVM library");
}

/// lld has no plugin interface, but loads a library for `-mllvm=-load=`.
static cl::opt<bool>
    RevealToLLD("xpgo-reveal-bitcode",
                cl::desc("Let --fat-lto-objects take xpgo's objects"),
                cl::callback([](const bool &) {
                  redirect(dlopen(nullptr, RTLD_NOW), BitcodeFinder,
                           findBitcode);
                }));

/// The LLVMgold.so that the linker has loaded, which is from the user's Clang.
static const char *loadedGold() {
  link_map *Library = nullptr;
  dlinfo(dlopen(nullptr, RTLD_NOW), RTLD_DI_LINKMAP,
         static_cast<void *>(&Library));
  for (; Library; Library = Library->l_next)
    if (sys::path::filename(Library->l_name) == "LLVMgold.so")
      return Library->l_name;
  return nullptr;
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT ld_plugin_status
onload(ld_plugin_tv *Entries) {
  const char *Started = loadedGold();
  // Global, or the passes would keep their own copies of the variables by whose
  // addresses LLVM 19 tells types apart.
  void *Gold =
      dlopen(Started ? Started : XPGO_LLVM_GOLD, RTLD_NOW | RTLD_GLOBAL);
  if (!Gold || !dlopen(passesPath().c_str(), RTLD_NOW))
    fail(dlerror());
  redirect(Gold, xpgo::LTOConstructor, constructWithPasses);
  redirect(Gold, InputFileCreator, createInputFile);

  std::vector<ld_plugin_tv> ForGold;
  do {
    StringRef Option =
        Entries->tv_tag == LDPT_OPTION ? Entries->tv_u.tv_string : "";
    if (Option.consume_front("-xpgo="))
      passOptions().push_back(Option.str());
    else
      ForGold.push_back(*Entries);
  } while (Entries++->tv_tag != LDPT_NULL);
  if (Started)
    return LDPS_OK;
  return reinterpret_cast<ld_plugin_onload>(dlsym(Gold, "onload"))(
      ForGold.data());
}
