// The textures, buffers and samplers that a shader declares.
#ifndef DXC_DXIL_RESOURCES_H
#define DXC_DXIL_RESOURCES_H

#include "dxc/DXIL/ComponentType.h"

#include "llvm/IR/GlobalVariable.h"

#include <optional>

namespace dxc {

enum class ResourceClass : uint8_t { SRV, UAV, CBuffer, Sampler };

enum class ResourceKind : uint8_t {
  Invalid,
  Texture1D,
  Texture2D,
  Texture2DMS,
  Texture3D,
  TextureCube,
  Texture1DArray,
  Texture2DArray,
  Texture2DMSArray,
  TextureCubeArray,
  TypedBuffer,
  RawBuffer,
  StructuredBuffer,
  CBuffer,
  Sampler,
  TBuffer,
  AccelerationStructure,
  FeedbackTexture2D,
  FeedbackTexture2DArray,
};

/// What kind of resource a handle is for.
struct ResourceProperties {
  ResourceKind Kind = ResourceKind::Invalid;
  bool IsUAV = false;
  bool RasterizerOrdered = false;
  bool GloballyCoherent = false;
  bool ReorderCoherent = false;
  bool HasCounter = false;
  bool IsComparisonSampler = false;
  /// Of textures and typed buffers.
  ComponentType Element = ComponentType::Invalid;
  uint32_t ElementCount = 0;
  uint32_t SampleCount = 0;
  /// Of structured buffers. Only annotateHandle has the alignment.
  uint32_t Stride = 0;
  uint32_t AlignmentLog2 = 0;
  /// Of cbuffers and tbuffers.
  uint32_t Size = 0;
  /// Of feedback textures: 0 is MinMip, 1 is MipRegionUsed.
  uint32_t FeedbackType = 0;

  bool isTyped() const {
    return Kind >= ResourceKind::Texture1D && Kind <= ResourceKind::TypedBuffer;
  }
  bool isRawOrStructured() const {
    return Kind == ResourceKind::RawBuffer ||
           Kind == ResourceKind::StructuredBuffer;
  }
  bool isMultisampled() const {
    return Kind == ResourceKind::Texture2DMS ||
           Kind == ResourceKind::Texture2DMSArray;
  }
  bool isFeedback() const { return Kind >= ResourceKind::FeedbackTexture2D; }

  /// Such as "RWTexture2D<4xF32>".
  std::string describe() const;

  /// From and to a %dx.types.ResourceProperties constant.
  static std::optional<ResourceProperties> decode(const llvm::Value *V);
  llvm::Constant *encode(llvm::StructType *Type) const;
};

struct Resource {
  static constexpr uint32_t Unbounded = UINT32_MAX;
  /// The space or register of a library's resource that does not name one.
  static constexpr uint32_t Unassigned = UINT32_MAX;

  /// In a library, a tbuffer may still be of the class CBuffer.
  ResourceClass Class = ResourceClass::SRV;
  /// The range id, unique in its class.
  uint32_t Id = 0;
  /// A library's variable; undef in a finished shader.
  llvm::Constant *Symbol = nullptr;
  /// The type in HLSL, arrays included.
  llvm::Type *HlslType = nullptr;
  /// Empty if reflection was stripped.
  llvm::StringRef Name;
  uint32_t Space = 0;
  uint32_t LowerBound = 0;
  uint32_t Count = 1;
  ResourceProperties Properties;
  bool HasAtomic64Use = false;
  /// The extra properties as they were read, for the tags that we do not know.
  llvm::MDNode *Tags = nullptr;

  uint32_t getUpperBound() const {
    return Count == Unbounded ? Unbounded : LowerBound + Count - 1;
  }
  llvm::GlobalVariable *getVariable() const {
    return llvm::dyn_cast<llvm::GlobalVariable>(Symbol);
  }
  /// HlslType without its arrays; null if that is not a struct.
  llvm::StructType *getStructType() const;
  /// Such as "t3" or "u0, space2".
  std::string describeRegister() const;
};

} // namespace dxc

#endif
