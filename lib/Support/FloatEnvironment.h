// A host may flush denormals, round another way or trap on its threads. Our
// results must not depend on that.
#ifndef DXC_LIB_SUPPORT_FLOATENVIRONMENT_H
#define DXC_LIB_SUPPORT_FLOATENVIRONMENT_H

#include <cfenv>

namespace dxc {

/// While it lives, this thread computes as a program does when it starts.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&OfHost);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  DefaultFloatEnvironment &operator=(const DefaultFloatEnvironment &) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&OfHost); }

private:
  std::fenv_t OfHost;
};

} // namespace dxc

#endif
