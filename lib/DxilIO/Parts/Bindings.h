// A shader's binding table, in a form that outlives its module.
#ifndef DXC_LIB_DXILIO_PARTS_BINDINGS_H
#define DXC_LIB_DXILIO_PARTS_BINDINGS_H

#include <cstdint>
#include <string>

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace dxc {

struct Resource;
enum class ResourceClass : uint8_t;

struct Binding {
  std::string Name;
  ResourceClass Class;
  uint32_t Space, Register, Count;

  static Binding of(const Resource &R);
  /// Adds its fields to the open object.
  void print(llvm::json::OStream &J) const;
};

} // namespace dxc

#endif
