#include "Driver/DxcValidator.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;
using namespace dxc;

namespace {
// The published layouts of the few COM interfaces that validation takes.
using Status = int32_t;
constexpr Status NoSuchInterface = Status(0x80004002);

struct Guid {
  uint32_t A;
  uint16_t B, C;
  uint8_t D[8];
};
constexpr Guid ValidatorClass = {
    0x8CA3E215,
    0xF728,
    0x4CF3,
    {0x8C, 0xDD, 0x88, 0xAF, 0x91, 0x75, 0x87, 0xA1}};
constexpr Guid ValidatorInterface = {
    0xA6E82BD2,
    0x1FD7,
    0x4826,
    {0x98, 0x11, 0x28, 0x57, 0xE7, 0x97, 0xF4, 0x9A}};

struct Unknown {
  virtual Status queryInterface(const Guid &, void **) = 0;
  virtual unsigned long addRef() = 0;
  virtual unsigned long release() = 0;
};
struct Blob : Unknown {
  virtual void *getPointer() = 0;
  virtual size_t getSize() = 0;
};
struct Outcome : Unknown {
  virtual Status getStatus(Status *) = 0;
  virtual Status getResult(Blob **) = 0;
  virtual Status getErrors(Blob **) = 0;
};
struct Validator : Unknown {
  virtual Status validate(Blob *, uint32_t Flags, Outcome **) = 0;
};

struct Release {
  void operator()(Unknown *Object) const { Object->release(); }
};
using Owner = std::unique_ptr<Unknown, Release>;

/// Lives on the stack, longer than any reference to it.
struct CopiedBlob final : Blob {
  explicit CopiedBlob(StringRef Bytes) : Bytes(Bytes) {}
  Status queryInterface(const Guid &, void **Result) override {
    *Result = nullptr;
    return NoSuchInterface;
  }
  unsigned long addRef() override { return 1; }
  unsigned long release() override { return 1; }
  void *getPointer() override { return Bytes.data(); }
  size_t getSize() override { return Bytes.size(); }

  std::string Bytes;
};
} // namespace

Expected<DxcValidator> DxcValidator::load(StringRef Path) {
  std::string Problem;
  auto Library =
      sys::DynamicLibrary::getPermanentLibrary(Path.str().c_str(), &Problem);
  if (!Library.isValid())
    return makeError("cannot load the validator '{0}': {1}", Path, Problem);
  if (void *Create = Library.getAddressOfSymbol("DxcCreateInstance"))
    return DxcValidator(Create);
  return makeError("'{0}' is not DXC's library: it has no DxcCreateInstance",
                   Path);
}

Error DxcValidator::validate(StringRef Container) const {
  auto *Create =
      reinterpret_cast<Status (*)(const Guid &, const Guid &, Validator **)>(
          CreateInstance);
  CopiedBlob Input(Container);
  Validator *Instance = nullptr;
  if (Create(ValidatorClass, ValidatorInterface, &Instance) < 0)
    return makeError("DXC's library has no validator");
  Owner InstanceOwner(Instance);
  Outcome *Result = nullptr;
  Status Code = Instance->validate(&Input, 0, &Result);
  Owner ResultOwner(Result);
  if (Result)
    Result->getStatus(&Code);
  if (Code >= 0)
    return Error::success();

  Blob *Messages = nullptr;
  if (Result)
    Result->getErrors(&Messages);
  Owner MessagesOwner(Messages);
  std::string Notes;
  if (Messages)
    for (StringRef Line :
         split(StringRef(static_cast<char *>(Messages->getPointer()),
                         Messages->getSize())
                   .rtrim('\0'),
               '\n'))
      if (!Line.trim().empty())
        Notes += "\n" + Line.trim().str();
  return makeError("DXC's validator rejects the result (code {0:x}){1}",
                   uint32_t(Code), Notes);
}
