// !dx.targetTypes: what each LinAlg matrix type of a module stands for.
#ifndef DXC_LIB_DXIL_TARGETTYPES_H
#define DXC_LIB_DXIL_TARGETTYPES_H

#include "llvm/IR/Module.h"

namespace dxc {

constexpr llvm::StringLiteral TargetTypesMetadata = "dx.targetTypes";

/// One record. The numbers are as found; the verifier checks their ranges.
struct TargetType {
  llvm::Type *Type;
  uint32_t Component;
  uint32_t Rows;
  uint32_t Columns;
  uint32_t Use;
  uint32_t Scope;
};

/// The records in order, without repeats. An error if one is malformed, or if
/// two disagree about a type.
llvm::Expected<llvm::SmallVector<TargetType, 8>>
getTargetTypes(const llvm::Module &M);

/// Replaces the records; none erases the list. True if that changed anything.
bool setTargetTypes(llvm::Module &M, llvm::ArrayRef<TargetType> Records);

} // namespace dxc

#endif
