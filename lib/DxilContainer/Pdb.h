// A shader's PDB: an MSF file in which one stream is a container of debug
// parts.
#ifndef DXC_LIB_DXILCONTAINER_PDB_H
#define DXC_LIB_DXILCONTAINER_PDB_H

#include "DxilContainer/Program.h"

namespace dxc {

/// The bytes of the container in \p Pdb.
llvm::Expected<std::string> readPdb(llvm::StringRef Pdb);

/// The PDB of \p Full, a container that nothing was stripped from. \p Old is
/// the container of the PDB that this replaces, whose sources it keeps, or
/// null.
std::string writePdb(const Container &Full, const Container *Old = nullptr);

/// The HASH part of \p C, or for old validators what that would hold.
llvm::Expected<ShaderHash> getShaderHash(const Container &C);

} // namespace dxc

#endif
