//===- MissingFlag.cpp - Explain a link that lacks the profile flag -------===//

#include "MissingFlag.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

/// The flag that links the runtime for \p Object, if the command lacks it. The
/// names are spelt out in both ELF files and bitcode.
static StringRef flagFor(StringRef Object, const Invocation &Asked) {
  file_magic Kind = identify_magic(Object);
  if (Kind != file_magic::elf_relocatable && Kind != file_magic::bitcode)
    return "";
  if (!Asked.UsesGcov && Object.contains("__llvm_gcov_ctr"))
    return "--coverage";
  if (Asked.Instruments || !Object.contains("xpgo_records"))
    return "";
  // Only counters in the IR come with this variable.
  return Object.contains("__llvm_profile_raw_version")
             ? "-fprofile-generate"
             : "-fprofile-instr-generate";
}

static StringRef flagFor(MemoryBufferRef File, const Invocation &Asked) {
  auto Library = expectedToOptional(object::Archive::create(File));
  if (!Library)
    return flagFor(File.getBuffer(), Asked);
  StringRef Flag;
  Error Problem = Error::success();
  for (const object::Archive::Child &Member : (*Library)->children(Problem))
    if (auto Bytes = expectedToOptional(Member.getBuffer());
        Bytes && Flag.empty())
      Flag = flagFor(*Bytes, Asked);
  consumeError(std::move(Problem));
  return Flag;
}

static std::vector<std::string> inputsOf(const Invocation &Asked) {
  std::vector<std::string> Inputs = Asked.Objects;
  // As in -Wl,--whole-archive,libx.a.
  append_range(Inputs, Asked.LinkerOptions);
  for (StringRef Name : Asked.Libraries)
    for (StringRef Folder : Asked.LibraryFolders)
      Inputs.push_back(Name.starts_with(":")
                           ? (Folder + "/" + Name.drop_front()).str()
                           : (Folder + "/lib" + Name + ".a").str());
  erase_if(Inputs,
           [](StringRef Path) { return !sys::fs::is_regular_file(Path); });
  return Inputs;
}

Error checkForMissingFlag(const Invocation &Asked) {
  std::vector<std::string> Inputs = inputsOf(Asked);
  // The runtime may be linked by hand.
  if (any_of(Inputs, [](StringRef Path) {
        return sys::path::filename(Path).starts_with("libxpgo");
      }))
    return Error::success();
  for (StringRef Path : Inputs)
    if (auto File = MemoryBuffer::getFile(Path))
      if (StringRef Flag = flagFor(**File, Asked); !Flag.empty())
        return createStringError("'" + Path +
                                 "' has counters, but the link "
                                 "lacks " +
                                 Flag +
                                 "; add that flag to the "
                                 "link (LDFLAGS), or compile the file again "
                                 "without it");
  return Error::success();
}

} // namespace xpgo
