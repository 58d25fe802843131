//===- BuildProducts.h - Which compilations went into which binary --------===//

#ifndef XPGO_UTILS_BUILDPRODUCTS_H
#define XPGO_UTILS_BUILDPRODUCTS_H

#include "ProjectPaths.h"
#include "Remarks.h"

namespace xpgo {

/// A program, a shared library or a static one.
struct BuildProduct {
  std::string Name;
  bool IsArchive = false;
  /// In Remarks::Units. A program does not have those of its libraries.
  std::set<unsigned> Units{};
};

std::vector<BuildProduct> productsOf(const Remarks &Build, ProjectPaths &Paths);

} // namespace xpgo

#endif
