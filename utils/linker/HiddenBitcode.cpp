//===- HiddenBitcode.cpp - Bitcode in an object that only xpgo's links use ===//

#include "HiddenBitcode.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral PublicName = ".llvm.lto";
static constexpr StringLiteral HiddenName = ".xpgo.lto";
static_assert(PublicName.size() == HiddenName.size());
/// Its length is a multiple of 8, so that no archiver pads the object.
static constexpr StringLiteral Seal = "has xpgo bitcode";

namespace {
/// Both point into the file.
struct Section {
  StringRef Name;
  StringRef Contents;
};
} // namespace

static std::optional<Section> findSection(MemoryBufferRef File,
                                          StringRef Wanted) {
  auto Object =
      expectedToOptional(object::ObjectFile::createELFObjectFile(File));
  if (!Object)
    return std::nullopt;
  for (object::SectionRef One : (*Object)->sections())
    if (auto Name = expectedToOptional(One.getName()); Name && *Name == Wanted)
      if (auto Contents = expectedToOptional(One.getContents()))
        return Section{*Name, *Contents};
  return std::nullopt;
}

Error hideBitcode(
    StringRef Path,
    function_ref<bool(MemoryBufferRef, MemoryBufferRef)> IsUnsafe) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createFileError(Path, File.getError());
  std::optional<Section> Bitcode = findSection(**File, PublicName);
  if (!Bitcode)
    return createStringError("'" + Path + "' is not a fat object");
  bool IsSealed = !IsUnsafe(**File, {Bitcode->Contents, Path});
  std::error_code Problem;
  raw_fd_ostream Out(Path, Problem, sys::fs::CD_OpenExisting);
  if (Problem)
    return createFileError(Path, Problem);
  Out.seek(Bitcode->Name.data() - (*File)->getBufferStart());
  Out << HiddenName;
  Out.seek((*File)->getBufferSize());
  if (IsSealed)
    Out << Seal;
  Out.close();
  Problem = Out.error();
  Out.clear_error();
  return Problem ? createFileError(Path, Problem) : Error::success();
}

MemoryBufferRef revealBitcode(MemoryBufferRef File) {
  if (File.getBuffer().ends_with(Seal))
    if (std::optional<Section> Bitcode = findSection(File, HiddenName))
      return {Bitcode->Contents, File.getBufferIdentifier()};
  return File;
}

} // namespace xpgo
