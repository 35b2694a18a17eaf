// What DXIL's types become in LLVM 22; see docs/imported-form.md.
#ifndef DXC_DXIL_TYPES_H
#define DXC_DXIL_TYPES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
class Constant;
class GlobalObject;
class LLVMContext;
class Metadata;
class Module;
class StructType;
class Type;
} // namespace llvm

namespace dxc {

constexpr unsigned GroupSharedAddressSpace = 3;

/// The object that DXIL spells `%Name = type { i8* }`; \p Name starts with
/// "dx.types.".
llvm::Type *getObjectType(llvm::LLVMContext &Context, llvm::StringRef Name);
llvm::Type *getHandleType(llvm::LLVMContext &Context);

/// DXIL's name of an object type; empty for any other type.
llvm::StringRef getObjectName(const llvm::Type *T);
inline bool isObjectType(const llvm::Type *T) {
  return !getObjectName(T).empty();
}
/// A LinAlg matrix in the value form.
bool isMatrixType(const llvm::Type *T);

// A "typed" type has llvm::TypedPointerType in place of each ptr outside named
// structs. It describes IR and is never the type of a value.

/// The typed value type of a function or variable. Null if it has pointers
/// whose pointees were not recorded, or were recorded for another type.
llvm::Type *getTypedType(const llvm::GlobalObject &Global);
void setTypedType(llvm::GlobalObject &Global, llvm::Type *Typed);

/// Records the typed fields of a named struct that has pointers.
void setTypedFields(llvm::Module &M, llvm::StructType *Struct,
                    llvm::ArrayRef<llvm::Type *> Fields);

/// A pointer constant in metadata, such as a resource's symbol.
struct TypedPointer {
  llvm::Constant *Pointer;
  llvm::Type *Pointee;
};
llvm::Metadata *makeTypedPointer(TypedPointer Typed);
std::optional<TypedPointer> getTypedPointer(const llvm::Metadata *MD);

} // namespace dxc

#endif
