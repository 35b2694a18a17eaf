// Reading and writing the records of !dx.entryPoints.
#ifndef DXC_LIB_DXIL_ENTRYPOINTS_H
#define DXC_LIB_DXIL_ENTRYPOINTS_H

#include "DXIL/Signatures.h"
#include "dxc/DXIL/EntryPoints.h"

namespace dxc {

/// The tags of an entry point's properties.
enum EntryTag : uint32_t {
  ShaderFlagsTag,
  GeometryStateTag,
  DomainStateTag,
  HullStateTag,
  NumThreadsTag,
  AutoBindingSpaceTag,
  PayloadSizeTag,
  AttributeSizeTag,
  StageTag,
  MeshStateTag,
  AmplificationStateTag,
  WaveSizeTag,
  RootSignatureTag,
  NodeLaunchTag,
  NodeIsProgramEntryTag,
  NodeIdTag,
  NodeRootArgumentsTag,
  NodeSharedInputTag,
  NodeDispatchGridTag,
  NodeMaxRecursionTag,
  NodeInputsTag,
  NodeOutputsTag,
  NodeMaxDispatchGridTag,
  WaveSizeRangeTag,
  GroupSharedLimitTag,
};

/// The input primitive of a patch with one control point. Larger ones follow.
constexpr uint32_t FirstPatch = 8;

/// The name in HLSL of the function or variable whose symbol is \p Symbol.
llvm::StringRef getUnmangledName(llvm::StringRef Symbol);

/// \p ModuleKind is the stage of a record that names none.
EntryPoint readEntryPoint(const MetadataRecord &Record, Stage ModuleKind);
llvm::MDNode *makeEntryPointNode(llvm::LLVMContext &Context,
                                 const EntryPoint &Entry,
                                 llvm::MDNode *Resources);

} // namespace dxc

#endif
