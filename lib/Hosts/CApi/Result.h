// What a job of the C API fills in.
#ifndef DXC_LIB_HOSTS_CAPI_RESULT_H
#define DXC_LIB_HOSTS_CAPI_RESULT_H

#include "Driver/Axis.h"
#include "Support/Diagnostic.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>

#ifdef _WIN32
// With MinGW, LLVM_ALWAYS_EXPORT exports nothing.
#define DXILPASSES_API __declspec(dllexport)
#else
#define DXILPASSES_API LLVM_ALWAYS_EXPORT
#endif
#include "dxc/dxilpasses.h"

struct DxilResult {
  /// Items that have equal bytes may share them.
  using Bytes = std::shared_ptr<const std::string>;

  /// An error also fails the job.
  void add(DxilSeverity Severity, dxc::Diagnostic Problem);
  void addErrors(llvm::Error E);
  void addWarnings(llvm::ArrayRef<dxc::Diagnostic> Warnings);
  void setOutput(DxilOutput Kind, std::string Content);

  /// View points into Parts.
  struct Record {
    dxc::Diagnostic Parts;
    DxilDiagnostic View;
  };

  bool Succeeded = true;
  DxilVerdict Verdict = DxilVerdictNone;
  std::array<Bytes, DxilOutputLog + 1> Outputs;
  std::string Text;
  std::vector<std::unique_ptr<Record>> Records;
  std::vector<DxilResult> Items;

  // Only of an item.
  std::string Name;
  std::shared_ptr<const std::vector<dxc::Axis>> Axes;
  /// Which value it has on each of those.
  std::vector<uint32_t> Choices;
};

#endif
