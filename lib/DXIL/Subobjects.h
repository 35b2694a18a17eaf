// !dx.subobjects: the pieces of ray tracing state that a library declares.
#ifndef DXC_LIB_DXIL_SUBOBJECTS_H
#define DXC_LIB_DXIL_SUBOBJECTS_H

#include "DXIL/MetadataRecord.h"

namespace dxc {

constexpr llvm::StringLiteral SubobjectsMetadata = "dx.subobjects";

enum class SubobjectKind : uint32_t {
  StateObjectConfig = 0,
  GlobalRootSignature = 1,
  LocalRootSignature = 2,
  /// Names: the subobject, then the exports.
  Association = 8,
  /// Numbers: the sizes of the payload and the attributes.
  ShaderConfig = 9,
  /// Numbers: the recursion depth.
  PipelineConfig = 10,
  /// Numbers: the type. Names: intersection, any hit, closest hit.
  HitGroup = 11,
  /// Numbers: the recursion depth and the flags.
  PipelineConfig1 = 12,
};

struct Subobject {
  llvm::StringRef Name;
  SubobjectKind Kind;
  llvm::SmallVector<uint32_t, 2> Numbers;
  llvm::SmallVector<llvm::StringRef, 3> Names;
  /// A serialized root signature.
  llvm::StringRef Bytes;

  bool isRootSignature() const {
    return Kind == SubobjectKind::GlobalRootSignature ||
           Kind == SubobjectKind::LocalRootSignature;
  }
  bool operator==(const Subobject &Other) const {
    return std::tie(Name, Kind, Numbers, Names, Bytes) ==
           std::tie(Other.Name, Other.Kind, Other.Numbers, Other.Names,
                    Other.Bytes);
  }
};

/// How many Numbers a kind has; not set if \p Kind is not one.
std::optional<unsigned> countSubobjectNumbers(SubobjectKind Kind);

llvm::Expected<std::vector<Subobject>> readSubobjects(const llvm::Module &M);
void writeSubobjects(llvm::Module &M, llvm::ArrayRef<Subobject> Subobjects);

} // namespace dxc

#endif
