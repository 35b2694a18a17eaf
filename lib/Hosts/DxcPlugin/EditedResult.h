#ifndef DXC_LIB_HOSTS_DXCPLUGIN_EDITEDRESULT_H
#define DXC_LIB_HOSTS_DXCPLUGIN_EDITEDRESULT_H

#include "Driver/DxcApi.h"

#include "llvm/Support/Error.h"

#include <map>

namespace dxc::plugin {

/// An IDxcResult: DXC's, if there is one, with some outputs replaced.
class EditedResult final : public com::Counted<EditedResult, com::Result> {
public:
  explicit EditedResult(com::Ref<com::Result> Real = {});

  /// Empty if there is no such output.
  std::string getBytes(com::Output Kind);
  /// Empty \p Bytes remove the output; an empty \p Name keeps the old one.
  void setOutput(com::Output Kind, llvm::StringRef Bytes,
                 llvm::StringRef Name = "");
  void setOutput(com::Output Kind, com::Ref<com::Unknown> Object);
  std::string getName(com::Output Kind);
  void addMessage(llvm::StringRef Severity, llvm::StringRef Message);
  /// Also removes what would describe the shader.
  void fail(llvm::Error E, com::Status Code = com::Failed);

  com::Status DXC_CALL queryInterface(const com::Guid &Wanted,
                                      void **Out) override;
  com::Status DXC_CALL getStatus(com::Status *Out) override;
  com::Status DXC_CALL getResult(com::Blob **Out) override;
  com::Status DXC_CALL getErrorBuffer(com::EncodedBlob **Out) override;
  com::Bool DXC_CALL hasOutput(com::Output Kind) override;
  com::Status DXC_CALL getOutput(com::Output Kind, const com::Guid &Wanted,
                                 void **Out, com::TextBlob **Name) override;
  uint32_t DXC_CALL getNumOutputs() override { return Outputs.size(); }
  com::Output DXC_CALL getOutputByIndex(uint32_t Index) override;
  com::Output DXC_CALL getPrimaryOutput() override {
    return com::Output::Object;
  }

private:
  struct Entry {
    com::Ref<com::Unknown> Object;
    com::Ref<com::TextBlob> Name;
  };
  std::map<com::Output, Entry> Outputs;
  com::Status Outcome = com::Ok;
};

} // namespace dxc::plugin

#endif
