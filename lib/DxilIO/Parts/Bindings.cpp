#include "DxilIO/Parts/Bindings.h"

#include "DXIL/Resources.h"
#include "Support/Json.h"

using namespace llvm;
using namespace dxc;

Binding Binding::of(const Resource &R) {
  return {R.Name.str(), R.Class, R.Space, R.LowerBound, R.Count};
}

void Binding::print(json::OStream &J) const {
  static constexpr StringLiteral Classes[] = {"SRV", "UAV", "CBuffer",
                                              "Sampler"};
  // Unassigned, or unbounded.
  auto Number = [&](StringRef Key, uint32_t Value) {
    J.attribute(Key, Value == UINT32_MAX ? json::Value(nullptr) : Value);
  };
  J.attribute("name", toUnicode(Name));
  J.attribute("class", Classes[size_t(Class)]);
  Number("space", Space);
  Number("register", Register);
  Number("count", Count);
}
