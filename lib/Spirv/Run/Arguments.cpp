#include "Spirv/Run/Arguments.h"
#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace dxc::vulkan {

Error Argument::parseSampler(StringRef Text) {
  // Each in the order of Vulkan's numbers.
  static constexpr StringLiteral Filters[] = {"point", "linear"};
  static constexpr StringLiteral Addresses[] = {"wrap", "mirror", "clamp",
                                                "border"};
  static constexpr StringLiteral Comparisons[] = {
      "never",   "less",      "equal",         "less-equal",
      "greater", "not-equal", "greater-equal", "always"};
  for (StringRef Word : split(Text, ',')) {
    if (const auto *Found = find(Filters, Word); Found != std::end(Filters))
      Filter = VkFilter(Found - Filters);
    else if (Found = find(Addresses, Word); Found != std::end(Addresses))
      Address = VkSamplerAddressMode(Found - Addresses);
    else if (Found = find(Comparisons, Word); Found != std::end(Comparisons))
      Comparison = VkCompareOp(Found - Comparisons);
    else
      return makeError("'{0}' does not describe a sampler\n"
                       "note: the words are {1}; {2}; and {3}",
                       Word, join(ArrayRef(Filters), ", "),
                       join(ArrayRef(Addresses), ", "),
                       join(ArrayRef(Comparisons), ", "));
  }
  return Error::success();
}

static Error checkFormat(const Descriptor &D, Register Where, Argument &A) {
  if (!A.Format)
    A.Format = D.Format;
  if (!A.Format)
    return makeError("its format is not known\nnote: add --format {0}=FORMAT",
                     Where.str());
  if (D.IsFormatFixed && A.Format != D.Format)
    return makeError("the shader needs the format {0}, not {1}", D.Format->Name,
                     A.Format->Name);
  static constexpr StringLiteral Kinds[] = {"floats", "signed integers",
                                            "unsigned integers"};
  if (A.Format->kind() != D.Kind)
    return makeError("the shader reads {0}, but the format {1} gives {2}",
                     Kinds[size_t(D.Kind)], A.Format->Name,
                     Kinds[size_t(A.Format->kind())]);
  return Error::success();
}

static Error checkSize(const Descriptor &D, Register Where, const Argument &A) {
  // In the order of VkImageViewType.
  static constexpr StringLiteral Forms[] = {
      "WIDTH",          "WIDTHxHEIGHT", "WIDTHxHEIGHTxDEPTH",
      "SIDExSIDEx6",    "WIDTHxLAYERS", "WIDTHxHEIGHTxLAYERS",
      "SIDExSIDExFACES"};
  StringRef Form = Forms[D.View];
  bool Fits = A.Size.size() == Form.count('x') + 1;
  if (Fits && Form.starts_with("SIDE"))
    Fits = A.Size[0] == A.Size[1] && A.Size[2] % 6 == 0 &&
           (A.Size[2] == 6 || D.View == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY);
  if (!Fits)
    return makeError("the texture needs a size of the form {0}\n"
                     "note: give it with --size {1}={0}",
                     Form, Where.str());
  uint64_t Bytes = A.Format->Bytes;
  for (uint64_t Extent : A.Size)
    Bytes = SaturatingMultiply(Bytes, Extent);
  if (Bytes != A.Bytes.size())
    return makeError(
        "{0:$[x]} texels of {1} take {2} bytes, but {3} are bound\n"
        "note: --format {4}=FORMAT chooses another format",
        iterator_range(A.Size), A.Format->Name, Bytes, A.Bytes.size(),
        Where.str());
  return Error::success();
}

static Error checkArgument(const Descriptor &D, Register Where, Argument &A) {
  if (!D.isImage() && !A.Size.empty())
    return makeError("it is no texture, so --size does not apply");
  if (!D.isImage() && !D.isTexelBuffer())
    return A.Format ? makeError("it has no texels, so --format does not apply")
                    : Error::success();
  if (Error E = checkFormat(D, Where, A))
    return E;
  if (D.isImage())
    return checkSize(D, Where, A);
  if (A.Bytes.size() % A.Format->Bytes)
    return makeError("{0} bytes are no whole number of {1} elements",
                     A.Bytes.size(), A.Format->Name);
  return Error::success();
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
      return makeError("{0} is not bound\nnote: add --bind {1}={2}",
                       describe(D, Where), Where.str(),
                       Where.Letter == 's' ? "linear,clamp or the like"
                                           : "FILE, or a number of zero bytes");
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
