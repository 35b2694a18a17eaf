// Named structs in a context that several modules share.
//
// A struct is known by its name and its body, whatever was read before it. A
// second body for a name gets a mark, "#1", which is not for output.
#ifndef DXC_LIB_DXIL_STRUCTNAMES_H
#define DXC_LIB_DXIL_STRUCTNAMES_H

#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"

namespace dxc {

/// Of the twin of a struct that shows how a buffer lays it out.
constexpr llvm::StringLiteral HostLayoutPrefix = "hostlayout.";

llvm::StructType *getNamedStruct(llvm::LLVMContext &Context,
                                 llvm::StringRef Name,
                                 llvm::ArrayRef<llvm::Type *> Fields,
                                 bool IsPacked = false);

/// The name that getNamedStruct was given.
llvm::StringRef getUnmarkedName(const llvm::StructType &Struct);

/// While it lives, the structs of a module have names without marks, which
/// depend on that module alone. Its op overloads are renamed to match.
class FinalStructNames {
public:
  explicit FinalStructNames(llvm::Module &M);
  FinalStructNames(const FinalStructNames &) = delete;
  FinalStructNames &operator=(const FinalStructNames &) = delete;
  ~FinalStructNames();

private:
  void takeName(llvm::StructType *Struct);

  std::vector<std::pair<llvm::StructType *, std::string>> Saved;
};

} // namespace dxc

#endif
