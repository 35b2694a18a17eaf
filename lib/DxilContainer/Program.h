// The parts that hold bitcode (DXIL, ILDB, STAT) and name it (HASH, ILDN).
#ifndef DXC_LIB_DXILCONTAINER_PROGRAM_H
#define DXC_LIB_DXILCONTAINER_PROGRAM_H

#include "DxilContainer/Container.h"

namespace dxc {

struct Program {
  unsigned Stage = 0;
  /// The shader model.
  unsigned Major = 6;
  unsigned Minor = 0;
  /// The DXIL version is 1.DxilMinor.
  unsigned DxilMinor = 0;
  llvm::StringRef Bitcode;

  static llvm::Expected<Program> parse(const Part &P);
  std::string write() const;
};

/// The program of \p C, or an error that says what \p C is instead.
llvm::Expected<Program> getProgram(const Container &C);

struct ShaderHash {
  /// The hash is of the bitcode with debug info, as with dxc -Zss.
  bool IncludesSource = false;
  Digest Value = {};

  static ShaderHash compute(llvm::StringRef Bitcode, bool IncludesSource);
  static llvm::Expected<ShaderHash> parse(const Part &P);
  std::string write() const;

  /// The debug name of a shader whose user gave none.
  std::string getDebugName() const;
};

llvm::Expected<llvm::StringRef> parseDebugName(const Part &P);
llvm::Expected<std::string> writeDebugName(llvm::StringRef Name);

} // namespace dxc

#endif
