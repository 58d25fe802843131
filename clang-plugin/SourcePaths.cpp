//===- SourcePaths.cpp - Locations as a coverage mapping has them ---------===//

#include "SourcePaths.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace xpgo {

SourcePaths::SourcePaths(const ASTContext &Context, SourceRange Function)
    : Context(Context), Sources(Context.getSourceManager()) {
  auto AroundEnd = outwardsFrom(Function.getEnd());
  for (SourceRange Level : outwardsFrom(Function.getBegin())) {
    Root = Sources.getFileID(Level.getBegin());
    if (!Sources.isInSystemMacro(Level.getBegin()) &&
        any_of(AroundEnd, [&](SourceRange Other) {
          return Sources.isInFileID(Other.getBegin(), Root);
        }))
      break;
  }
}

SmallVector<SourceRange, 4>
SourcePaths::outwardsFrom(SourceLocation Token) const {
  // Clang puts a macro's argument where the macro's body names the parameter.
  while (Token.isMacroID() &&
         (Sources.isMacroArgExpansion(Token) ||
          Sources.isWrittenInBuiltinFile(Sources.getSpellingLoc(Token))))
    Token = Sources.getImmediateExpansionRange(Token).getBegin();

  SmallVector<SourceRange, 4> Levels;
  for (SourceRange Level = Token; Level.isValid();) {
    SourceLocation Start = Level.getBegin();
    if (Start.isFileID() ||
        !Sources.isWrittenInScratchSpace(Sources.getSpellingLoc(Start)))
      Levels.push_back(Level);
    FileID File = Sources.getFileID(Start);
    if (File == Root)
      break;
    Level = Start.isMacroID()
                ? Sources.getImmediateExpansionRange(Start).getAsRange()
                : Sources.getIncludeLoc(File);
  }
  return Levels;
}

Position SourcePaths::positionOf(SourceLocation Token) const {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Token);
  uint32_t Line = Sources.getLineNumber(File, Offset);
  return {Line, Sources.getColumnNumber(File, Offset)};
}

Position SourcePaths::endOf(SourceLocation Token) const {
  Token = Sources.getSpellingLoc(Token);
  return positionOf(Token.getLocWithOffset(
      Lexer::MeasureTokenLength(Token, Sources, Context.getLangOpts())));
}

SourcePath SourcePaths::startOf(SourceLocation Token) const {
  SourcePath Path;
  auto Levels = outwardsFrom(Token);
  for (SourceRange Level : reverse(Levels)) {
    bool IsMacro = Path.size() + 1 < Levels.size();
    Path.push_back({positionOf(Level.getBegin()),
                    IsMacro ? endOf(Level.getBegin()) : Position()});
  }
  return Path;
}

SourcePath SourcePaths::extentOf(SourceLocation Token) const {
  SourcePath Path;
  auto Levels = outwardsFrom(Token);
  for (SourceRange Level : reverse(Levels)) {
    if (!Sources.isWrittenInSameFile(Level.getBegin(), Level.getEnd()))
      Level.setEnd(Level.getBegin());
    Path.push_back({positionOf(Level.getBegin()), endOf(Level.getEnd())});
  }
  return Path;
}

} // namespace xpgo
