// The rules about what a module declares in its metadata.
#ifndef DXC_LIB_DXILVALIDATE_METADATA_METADATARULES_H
#define DXC_LIB_DXILVALIDATE_METADATA_METADATARULES_H

#include "DxilValidate/Subject.h"

namespace dxc {

/// The fields and tags of each record. Our readers pass over those that they
/// do not know, and the validator may not.
void checkRecordShapes(const llvm::Module &M, Findings &Found);

/// The same for the annotations of types and payloads.
void checkAnnotationShapes(const llvm::Module &M, Findings &Found);

/// Versions, the triple, and the names of the metadata.
void checkModuleMetadata(Subject &S);

void checkResources(Subject &S);

/// The members of each constant buffer whose type is annotated.
void checkCBufferLayouts(Subject &S);

/// Thread counts, wave sizes, and the state that each stage has.
void checkStage(Subject &S, const EntryPoint &Entry);

void checkSignatures(Subject &S, const EntryPoint &Entry);

} // namespace dxc

#endif
