#include "DxilRun/Dispatch/Scene.h"

#include "Support/Error.h"
#include "Support/Files.h"

#include "llvm/Support/JSON.h"

#include <cfloat>
#include <cmath>

using namespace llvm;
using namespace dxc;
using namespace dxc::run;

constexpr int64_t FormatVersion = 1;
/// LLVM's parser recurses.
constexpr int MaxNesting = 32;

static bool refuse(json::Path Where, StringLiteral Problem) {
  Where.report(Problem);
  return false;
}

/// A mistyped key must not pass for a default.
static bool hasOnly(const json::Value &Object, ArrayRef<StringRef> Keys,
                    json::Path Where) {
  for (const auto &[Key, Value] : *Object.getAsObject())
    if (!is_contained(Keys, StringRef(Key)))
      return refuse(Where.field(Key), "unknown key");
  return true;
}

/// Direct3D has floats, and JSON's numbers may be larger.
static bool areFloats(ArrayRef<double> Numbers, json::Path Where) {
  for (auto [Index, Number] : enumerate(Numbers))
    if (std::abs(Number) > FLT_MAX)
      return refuse(Where.index(Index), "expected a number that fits a float");
  return true;
}

/// The widths are those in D3D12_RAYTRACING_INSTANCE_DESC.
static bool fitBitFields(const Scene::Instance &I, json::Path Where) {
  for (auto [Key, Value] :
       {std::pair("id", I.Id), std::pair("contribution", I.Contribution)})
    if (!isUInt<24>(Value))
      return refuse(Where.field(Key), "expected at most 16777215");
  for (auto [Key, Value] :
       {std::pair("mask", I.Mask), std::pair("flags", I.Flags)})
    if (!isUInt<8>(Value))
      return refuse(Where.field(Key), "expected at most 255");
  return true;
}

static std::optional<Scene::Transform> invert(const Scene::Transform &M) {
  auto At = [&](unsigned Row, unsigned Column) {
    return M[Row % 3 * 4 + Column % 3];
  };
  auto Cofactor = [&](unsigned Row, unsigned Column) {
    return At(Row + 1, Column + 1) * At(Row + 2, Column + 2) -
           At(Row + 1, Column + 2) * At(Row + 2, Column + 1);
  };
  double Determinant = 0;
  for (unsigned Column = 0; Column != 3; ++Column)
    Determinant += At(0, Column) * Cofactor(0, Column);
  if (Determinant == 0)
    return std::nullopt;
  Scene::Transform Inverse = {};
  for (unsigned Row = 0; Row != 3; ++Row)
    for (unsigned Column = 0; Column != 3; ++Column) {
      double Element = Cofactor(Column, Row) / Determinant;
      Inverse[Row * 4 + Column] = Element;
      Inverse[Row * 4 + 3] -= Element * M[Column * 4 + 3];
    }
  return Inverse;
}

namespace dxc::run {

static bool fromJSON(const json::Value &Text, Scene::Geometry &G,
                     json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  if (!Fields)
    return false;
  G.HasBoxes = Text.getAsObject()->get("boxes");
  StringLiteral Key =
      G.HasBoxes ? StringLiteral("boxes") : StringLiteral("triangles");
  if (!hasOnly(Text, {Key, "opaque"}, Where) || !Fields.map(Key, G.Numbers) ||
      !Fields.mapOptional("opaque", G.IsOpaque) ||
      !areFloats(G.Numbers, Where.field(Key)))
    return false;
  return G.Numbers.size() % G.getStride() == 0 ||
         refuse(Where.field(Key),
                "expected 9 numbers for each triangle, or 6 for each box");
}

static bool fromJSON(const json::Value &Text, Scene::Instance &I,
                     json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  std::vector<double> Numbers(I.ToWorld.begin(), I.ToWorld.end());
  if (!Fields ||
      !hasOnly(
          Text,
          {"geometries", "transform", "id", "mask", "contribution", "flags"},
          Where) ||
      !Fields.map("geometries", I.Geometries) ||
      !Fields.mapOptional("transform", Numbers) ||
      !Fields.mapOptional("id", I.Id) || !Fields.mapOptional("mask", I.Mask) ||
      !Fields.mapOptional("contribution", I.Contribution) ||
      !Fields.mapOptional("flags", I.Flags) || !fitBitFields(I, Where) ||
      !areFloats(Numbers, Where.field("transform")))
    return false;
  if (Numbers.size() != I.ToWorld.size())
    return refuse(Where.field("transform"), "expected 12 numbers");
  copy(Numbers, I.ToWorld.begin());
  std::optional<Scene::Transform> Inverse = invert(I.ToWorld);
  if (!Inverse)
    return refuse(Where.field("transform"), "expected one with an inverse");
  I.ToObject = *Inverse;
  return true;
}

static bool fromJSON(const json::Value &Text, Scene &S, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  int64_t Version = 0;
  if (!Fields || !Fields.map("version", Version))
    return false;
  if (Version != FormatVersion)
    return refuse(Where.field("version"), "expected 1");
  return hasOnly(Text, {"version", "instances"}, Where) &&
         Fields.map("instances", S.Instances);
}

} // namespace dxc::run

Expected<Scene> Scene::parse(StringRef Bytes) {
  Expected<std::string> Text = decodeText(Bytes);
  if (!Text)
    return Text.takeError();
  // No string of a scene has a bracket.
  int Depth = 0;
  bool IsInString = false;
  for (char C : *Text) {
    IsInString ^= C == '"';
    Depth += IsInString ? 0 : (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > MaxNesting || C == '\\')
      return makeError("this is not the JSON of a scene");
  }
  return json::parse<Scene>(*Text, "scene");
}
