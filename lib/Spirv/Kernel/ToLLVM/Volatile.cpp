// Which pointers lead to memory that may change where LLVM cannot see it: by
// another invocation (Volatile, Coherent) or through another binding (Aliased).
// Volatile accesses are neither dropped, merged nor reordered among themselves.
#include "Spirv/Kernel/ToLLVM/Translator.h"

using namespace llvm;
using spv::Decoration;

namespace dxc::bridge {

bool Translator::isDeclaredVolatile(Id Target, uint32_t Member) const {
  return decoration(Target, Decoration::Volatile, Member) ||
         decoration(Target, Decoration::Coherent, Member);
}

void Translator::findVolatileMemory() {
  std::set<std::pair<uint32_t, uint32_t>> Aliased;
  for (auto [Target, Member] : make_first_range(Decorations)) {
    HasVolatileMemory |= isDeclaredVolatile(Target, Member) &&
                         !decoration(Target, Decoration::BuiltIn);
    auto Binding = decorationWord(Target, Decoration::Binding);
    if (Binding && decoration(Target, Decoration::Aliased))
      Aliased.emplace(
          decorationWord(Target, Decoration::DescriptorSet).value_or(0),
          *Binding);
  }
  HasAliasedBindings = Aliased.size() > 1;
  HasVolatileMemory |= HasAliasedBindings;
}

bool Translator::isVolatile(Id Pointer) const {
  if (!HasVolatileMemory)
    return false;
  if (isDeclaredVolatile(Pointer))
    return true;
  if (isVariable(M.definition(Pointer)))
    return HasAliasedBindings && decoration(Pointer, Decoration::Aliased) &&
           decoration(Pointer, Decoration::Binding);
  if (auto Found = DerivedVolatile.find(Pointer);
      Found != DerivedVolatile.end())
    return Found->second;
  // A parameter, a phi or a loaded pointer may lead to any shared memory.
  auto Found = Types.find(M.typeOf(Pointer));
  Type *T = Found == Types.end() ? nullptr : Found->second.Ty;
  return T && T->isPointerTy() && T->getPointerAddressSpace() != PrivateSpace &&
         T->getPointerAddressSpace() != ConstantSpace;
}

} // namespace dxc::bridge
