// LLVM reads the environment, and has no way to change it.
#ifndef DXC_TEST_UNIT_ENVIRONMENT_H
#define DXC_TEST_UNIT_ENVIRONMENT_H

#include <cstdlib>

namespace dxc {

/// A null \p Value removes the variable.
inline void setVariable(const char *Name, const char *Value) {
#ifdef _WIN32
  _putenv_s(Name, Value ? Value : "");
#else
  if (Value)
    setenv(Name, Value, /*overwrite=*/1);
  else
    unsetenv(Name);
#endif
}

} // namespace dxc

#endif
