// What stands between a C caller and each job: checks of what it passes, and
// protection of the caller from the job and of the job from the caller.
#ifndef DXC_LIB_HOSTS_CAPI_JOB_H
#define DXC_LIB_HOSTS_CAPI_JOB_H

#include "Driver/Arguments.h"
#include "Hosts/CApi/Result.h"

namespace dxc::capi {

/// Turns the parameters of one call into our types. One that cannot be used
/// reads as empty, and then the job is not run.
class Call {
public:
  Call() : Result(std::make_unique<DxilResult>()) {}

  /// \p Name is the parameter's, in the header.
  void require(const void *Pointer, const llvm::Twine &Name);
  llvm::StringRef getText(const char *Text, const llvm::Twine &Name);
  llvm::StringRef getBytes(const void *Bytes, size_t Size,
                           const llvm::Twine &Name);
  WordList getArguments(const char *const *Arguments, size_t Count);

  struct Input {
    llvm::StringRef Name, Bytes;
  };
  std::vector<Input> getShaders(const DxilInput *Inputs, size_t Count,
                                llvm::StringRef Name);

  /// Gives the result to the caller.
  DxilResult *run(llvm::function_ref<llvm::Error(DxilResult &)> Job);

private:
  std::unique_ptr<DxilResult> Result;
};

} // namespace dxc::capi

#endif
