// What each of the three parts with bitcode holds of the module.
#ifndef DXC_LIB_DXILIO_PARTS_SELECTIONS_H
#define DXC_LIB_DXILIO_PARTS_SELECTIONS_H

#include "DXIL/ShaderInfo.h"
#include "DXIL/TypeAnnotations.h"
#include "DxilIO/Bitcode.h"

namespace dxc {

/// ILDB: all but what RTS0 and RDAT hold.
Selection selectDebugProgram(const llvm::Module &M, ShaderInfo Info,
                             TypeAnnotations Annotations);

/// DXIL: no debug info either, and reflection only if asked for.
Selection selectProgram(const llvm::Module &M, ShaderInfo Info,
                        TypeAnnotations Annotations, bool WithReflection);

/// STAT: no code, and reflection in the newest form.
Selection selectReflection(const llvm::Module &M, ShaderInfo Info,
                           size_t Instructions);

/// Whether function annotations stay in a program without reflection.
bool keepsFunctionAnnotations(const ShaderInfo &Info);

} // namespace dxc

#endif
