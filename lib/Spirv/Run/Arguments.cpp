#include "Spirv/Run/Arguments.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {

static Error checkFormat(const Descriptor &D, Register Where, Argument &A) {
  if (!A.Format)
    A.Format = D.Format;
  if (!A.Format)
    return makeError("its format is not known\nnote: add --format {0}=FORMAT",
                     Where.str());
  if (D.IsFormatFixed && A.Format != D.Format)
    return makeError("the shader needs the format {0}, not {1}", D.Format->Name,
                     A.Format->Name);
  return run::checkTexelKind(*A.Format, D.Kind);
}

static ResourceKind getKind(const Descriptor &D) {
  using Kind = ResourceKind;
  // In the order of VkImageViewType.
  static constexpr Kind Textures[] = {
      Kind::Texture1D,       Kind::Texture2D,      Kind::Texture3D,
      Kind::TextureCube,     Kind::Texture1DArray, Kind::Texture2DArray,
      Kind::TextureCubeArray};
  if (D.isImage())
    return Textures[D.View];
  return D.isTexelBuffer() ? Kind::TypedBuffer : Kind::RawBuffer;
}

static Error checkArgument(const Descriptor &D, Register Where, Argument &A) {
  if (D.isImage() || D.isTexelBuffer())
    if (Error E = checkFormat(D, Where, A))
      return E;
  return A.getExtent(getKind(D), Where).takeError();
}

static Arguments::iterator findArgument(const Descriptor &D, Register Where,
                                        Arguments &Given) {
  if (Where.IsCounter)
    return Given.try_emplace(Where, Argument{std::string(4, 0)}).first;
  if (D.IsTranslated || Where.Letter == 's')
    return Given.find(Where);
  for (char Letter : {Where.Letter, 't', 'u', 'b'}) {
    Where.Letter = Letter;
    if (auto Found = Given.find(Where); Found != Given.end())
      return Found;
  }
  return Given.end();
}

static std::string describe(const Descriptor &D, Register Where) {
  return D.Name.empty()
             ? "resource " + Where.str()
             : formatv("resource '{0}' ({1})", D.Name, Where.str()).str();
}

static Error bindElements(BoundDescriptor &Bound, Arguments &Given) {
  const Descriptor &D = *Bound.Declared;
  Register Where = D.First;
  for (uint32_t I = 0; !D.Count || I != D.Count; ++I, ++Where.Number) {
    // An array without a bound ends at the first gap.
    Register Buffer = {Where.Letter, Where.Number, Where.Space};
    if (!D.Count && I && findArgument(D, Buffer, Given) == Given.end())
      break;
    auto Found = findArgument(D, Where, Given);
    if (Found == Given.end())
      return run::reportUnbound(describe(D, Where), Where);
    Found->second.IsUsed = true;
    if (Error E = checkArgument(D, Where, Found->second))
      return addContext(describe(D, Where), std::move(E));
    Bound.Elements.emplace_back(Found->first, &Found->second);
  }
  return Error::success();
}

Expected<std::vector<BoundDescriptor>> bindArguments(const Reflection &Shader,
                                                     Arguments &Given) {
  std::vector<BoundDescriptor> Result;
  Error Problems = Error::success();
  for (const auto &[Where, D] : Shader.Descriptors) {
    Result.push_back({Where, &D, {}});
    Problems =
        joinErrors(std::move(Problems), bindElements(Result.back(), Given));
  }
  if (Problems)
    return Problems;
  return Result;
}

} // namespace dxc::vulkan
