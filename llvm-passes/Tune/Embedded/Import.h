//===- Import.h - How embedded code names the system's functions ----------===//
//
// The code in this folder is compiled once, to IR that every 64-bit target
// uses. So it includes no system header.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_TUNE_EMBEDDED_IMPORT_H
#define XPGO_TUNE_EMBEDDED_IMPORT_H

/// Integer arguments are whole words, so that no target has to extend one.
using Word = unsigned long;

/// Weak, so that no link needs another library.
#define IMPORT(Name) asm(#Name) __attribute__((weak, visibility("default")))

#endif
