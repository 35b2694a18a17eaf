// The rules for the operands of each LinAlg op.
#ifndef DXC_LIB_DXILVALIDATE_LINALGRULES_H
#define DXC_LIB_DXILVALIDATE_LINALGRULES_H

#include "DXIL/LinAlg.h"
#include "DxilAnalysis/Handles.h"
#include "DxilValidate/Verify.h"

namespace dxc {

struct LinAlgContext {
  const MatrixTypes &Types;
  const HandleTracer &Resources;
  /// In lib_6_x, a link may yet turn a parameter into a constant or a resource.
  bool AwaitsLink;
  /// False if a shader of another stage may run the op.
  bool IsCompute;
};

/// \p Op must have a valid overload.
void checkLinAlgOp(const LinAlgCall &Op, const LinAlgContext &Context,
                   std::vector<Violation> &Found);

} // namespace dxc

#endif
