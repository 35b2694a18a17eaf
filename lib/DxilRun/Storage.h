// Memory that a shader reaches and does not own.
#ifndef DXC_LIB_DXILRUN_STORAGE_H
#define DXC_LIB_DXILRUN_STORAGE_H

#include "DxilRun/Lanes.h"
#include "DxilRun/Texels.h"

namespace dxc::run {

/// Who reads or writes a scalar.
struct Access {
  const llvm::Instruction *Where = nullptr;
  /// The type that the shader has the scalar in.
  llvm::Type *Type = nullptr;
  /// Its flattened index in the launch.
  uint32_t Thread = 0;
  /// Which scalar of the instruction's result, or of what it stores.
  uint32_t Component = 0;
  bool IsAtomic = false;
};

/// The contents of a resource, a payload or a record. The interpreter checks
/// the bounds and converts texels, so that this only has to hold bytes.
class Storage {
public:
  virtual ~Storage() = default;

  /// \p Bytes is 1, 2, 4 or 8, and they lie within Size.
  virtual Scalar read(uint64_t Offset, unsigned Bytes, const Access &By) = 0;
  virtual void write(uint64_t Offset, unsigned Bytes, Scalar Value,
                     const Access &By) = 0;

  /// In bytes; for a texture, Extent.countTexels() times the size of a texel.
  uint64_t Size = 0;
  /// Of a tiled resource: later bytes read as zero, and are not written.
  uint64_t MappedSize = UINT64_MAX;
  /// Typed buffers and textures must have one.
  const TexelFormat *Format = nullptr;
  TextureExtent Extent;
  /// Of a structured buffer.
  uint32_t Counter = 0;
};

} // namespace dxc::run

#endif
