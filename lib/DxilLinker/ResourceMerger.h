// One record for each resource, from the declarations of many libraries.
#ifndef DXC_LIB_DXILLINKER_RESOURCEMERGER_H
#define DXC_LIB_DXILLINKER_RESOURCEMERGER_H

#include "DxilLinker/Library.h"

#include <map>

namespace dxc {

class ResourceMerger {
public:
  /// \p Out gets a variable of handles for each resource, and \p Annotations
  /// those of the resources' types.
  ResourceMerger(llvm::Module &Out, ShaderModel Target,
                 TypeAnnotations &Annotations)
      : Out(Out), Target(Target), Annotations(Annotations) {}

  /// The variable for \p Declared. An error if an earlier library disagrees.
  llvm::Expected<llvm::GlobalVariable *> add(const Library &From,
                                             const Resource &Declared);

  bool has(llvm::StringRef Name) const { return ByName.count(Name); }

  /// Numbered in the order of their names.
  std::vector<Resource> takeResources();

private:
  llvm::Type *adopt(llvm::Type *T, const FieldAnnotation *Field,
                    const Library &From, bool ToHostLayout);
  llvm::StructType *adoptStruct(llvm::StructType *Struct, const Library &From,
                                bool ToHostLayout);

  struct Merged {
    Resource Record;
    const Library *TypeFrom;
    const Library *RegisterFrom;
  };
  llvm::Error merge(Merged &Known, const Resource &R, const Library &From);

  llvm::Module &Out;
  ShaderModel Target;
  TypeAnnotations &Annotations;
  std::map<llvm::StringRef, Merged> ByName;
  llvm::DenseMap<std::tuple<llvm::Type *, const Library *, unsigned>,
                 llvm::StructType *>
      Adopted;
};

/// Gives each resource without a register the lowest free range of its class,
/// in the order of \p Resources.
llvm::Error allotRegisters(llvm::MutableArrayRef<Resource> Resources);

} // namespace dxc

#endif
