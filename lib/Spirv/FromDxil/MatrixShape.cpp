#include "DXIL/LinAlg.h"
#include "Spirv/FromDxil/FromDxil.h"
#include "Support/Error.h"

using namespace llvm;

namespace dxc::vulkan {

static std::string nameOf(ComponentType Component) {
  return getComponentInfo(Component).Name.lower();
}

static bool parseComponent(StringRef Name, ComponentType &Result) {
  for (unsigned I = 0; I <= unsigned(ComponentType::Last); ++I) {
    Result = ComponentType(I);
    if (isLinAlgComponent(Result) && Name.equals_insensitive(nameOf(Result)))
      return true;
  }
  return false;
}

std::string MatrixShape::str() const {
  return formatv("{0}x{1}x{2}:{3},{4},{5}", M, N, K, nameOf(A), nameOf(B),
                 nameOf(C));
}

Expected<MatrixShape> MatrixShape::parse(StringRef Text) {
  SmallVector<StringRef, 3> Sizes, Types;
  Text.split(':').first.split(Sizes, 'x');
  Text.split(':').second.split(Types, ',');
  auto ParseSize = [](StringRef Size, uint32_t &Result) {
    return !Size.getAsInteger(10, Result) && Result >= 1 && Result <= 256;
  };
  MatrixShape Shape;
  bool HasSizes = Sizes.size() == 3 && ParseSize(Sizes[0], Shape.M) &&
                  ParseSize(Sizes[1], Shape.N) && ParseSize(Sizes[2], Shape.K);
  bool HasTypes = Types.size() == 3 && parseComponent(Types[0], Shape.A) &&
                  parseComponent(Types[1], Shape.B) &&
                  parseComponent(Types[2], Shape.C);
  if (HasSizes && HasTypes)
    return Shape;
  return makeError("'{0}' is not a matrix shape\n"
                   "note: write MxNxK:A,B,C with sizes up to 256, such as "
                   "16x16x16:f16,f16,f32",
                   Text);
}

} // namespace dxc::vulkan
