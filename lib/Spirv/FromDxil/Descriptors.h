// The variables through which a shader reaches its resources.
#ifndef DXC_LIB_SPIRV_FROMDXIL_DESCRIPTORS_H
#define DXC_LIB_SPIRV_FROMDXIL_DESCRIPTORS_H

#include "DXIL/Resources.h"
#include "Spirv/FromDxil/FromDxil.h"
#include "Spirv/FromDxil/Interface.h"
#include "Spirv/FromDxil/Storage.h"

#include "llvm/ADT/MapVector.h"

namespace dxc::vulkan {

struct Handle {
  const Resource *Declared;
  /// Into an array of resources.
  Id Index;

  const ResourceProperties *operator->() const { return &Declared->Properties; }
};

/// How the texels of a texture or a typed buffer are addressed and held.
struct ImageLayout {
  spv::Dim Dim;
  unsigned Dimensions;
  bool IsArray;
  bool IsSigned;
  bool IsFloat;
  /// Each texel is one 64-bit integer, which loads see as two words.
  bool IsWide;

  static ImageLayout of(const Resource &R);
  unsigned coordinates() const { return Dimensions + IsArray; }
  Id texelType(Emitter &E) const;
};

/// Declares a variable when it is first used. One resource may have several,
/// of different types, at its one binding.
class Descriptors {
public:
  Descriptors(Emitter &E, const TranslationOptions &Options)
      : E(E), Options(Options) {}

  /// A raw or structured buffer, or a tbuffer, as units of this size.
  Storage buffer(Handle H, unsigned UnitBytes);
  Id counterPointer(Handle H);
  /// The four words of a cbuffer's row.
  Ids constantRow(Handle H, Id Row);
  /// Loads an image or a sampler.
  Id object(Handle H);
  /// The same image, with the format that atomics need.
  Id atomicImagePointer(Handle H);
  /// Marks \p Value if \p H may differ between lanes.
  Id markNonUniform(Handle H, Id Value);

  /// Gives each variable its set and binding. An error if two would collide.
  llvm::Error assignSlots(Interface &Notes);

private:
  /// Besides these, a buffer has a view for each size of unit.
  enum View : unsigned { Main = 0, Counter = 16, Atomic };

  struct Variable {
    Id Result;
    Id Type;
  };

  Variable declare(const Resource &R, unsigned Which, spv::StorageClass Class,
                   llvm::function_ref<Id()> MakeType, bool Untyped = false);
  Id arrayOf(const Resource &R, Id Type);
  Id blockOf(Id Member);
  Id imageType(const Resource &R, bool ForAtomics);
  Id objectPointer(Handle H, View Which);
  Words pathTo(Handle H);
  bool isDynamic(Handle H) const;
  uint64_t bindingOf(const Register &Where) const;

  Emitter &E;
  const TranslationOptions &Options;
  llvm::MapVector<std::pair<const Resource *, unsigned>, Variable> Variables;
  llvm::DenseMap<Id, Id> Blocks;
};

/// Such as "resource 'weights' (t0)".
std::string describe(const Resource &R);

} // namespace dxc::vulkan

#endif
