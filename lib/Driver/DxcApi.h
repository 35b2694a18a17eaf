// The COM interfaces of DXC that we call or implement, from their published
// layouts. Only the order and the types of the methods matter.
#ifndef DXC_LIB_DRIVER_DXCAPI_H
#define DXC_LIB_DRIVER_DXCAPI_H

#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <cstring>
#include <string>
#include <utility>

/// COM's calling convention.
#ifdef _WIN32
#define DXC_CALL __stdcall
#else
#define DXC_CALL
#endif

namespace dxc::com {

using Status = int32_t;
constexpr Status Ok = 0;
constexpr Status NoInterface = Status(0x80004002);
constexpr Status NullPointer = Status(0x80004003);
constexpr Status Failed = Status(0x80004005);
constexpr Status InvalidArgument = Status(0x80070057);
/// DXC_E_IR_VERIFICATION_FAILED.
constexpr Status InvalidShader = Status(0x80AA0009);

constexpr uint32_t Utf8Page = 65001;
constexpr uint32_t WidePage = sizeof(wchar_t) == 2 ? 1200 : 12000;

#ifdef _WIN32
using Bool = int;
#else
using Bool = bool;
#endif
using WideText = const wchar_t *;

struct Guid {
  uint32_t A;
  uint16_t B, C;
  uint8_t D[8];
  bool operator==(const Guid &Other) const {
    return std::memcmp(this, &Other, sizeof(Guid)) == 0;
  }
};

// clang-format off
constexpr Guid CompilerClass = {0x73E22D93, 0xE6CE, 0x47F3, {0xB5, 0xBF, 0xF0, 0x66, 0x4F, 0x39, 0xC1, 0xB0}};
constexpr Guid LinkerClass = {0xEF6A8087, 0xB0EA, 0x4D56, {0x9E, 0x45, 0xD0, 0x7E, 0x1A, 0x8B, 0x78, 0x06}};
constexpr Guid ValidatorClass = {0x8CA3E215, 0xF728, 0x4CF3, {0x8C, 0xDD, 0x88, 0xAF, 0x91, 0x75, 0x87, 0xA1}};

struct Unknown {
  static constexpr Guid Id = {0, 0, 0, {0xC0, 0, 0, 0, 0, 0, 0, 0x46}};
  virtual Status DXC_CALL queryInterface(const Guid &, void **) = 0;
  virtual unsigned long DXC_CALL addRef() = 0;
  virtual unsigned long DXC_CALL release() = 0;
};

struct Blob : Unknown {
  static constexpr Guid Id = {0x8BA5FB08, 0x5195, 0x40E2, {0xAC, 0x58, 0x0D, 0x98, 0x9C, 0x3A, 0x01, 0x02}};
  virtual void * DXC_CALL getPointer() = 0;
  virtual size_t DXC_CALL getSize() = 0;
  llvm::StringRef getBytes() { return {static_cast<char *>(getPointer()), getSize()}; }
};

struct EncodedBlob : Blob {
  static constexpr Guid Id = {0x7241D424, 0x2646, 0x4191, {0x97, 0xC0, 0x98, 0xE9, 0x6E, 0x42, 0xFC, 0x68}};
  virtual Status DXC_CALL getEncoding(Bool *Known, uint32_t *Page) = 0;
};

/// IDxcBlobUtf8 and IDxcBlobWide, which differ only in the type of a character.
struct TextBlob : EncodedBlob {
  static constexpr Guid Utf8Id = {0x3DA636C9, 0xBA71, 0x4024, {0xA3, 0x01, 0x30, 0xCB, 0xF1, 0x25, 0x30, 0x5B}};
  static constexpr Guid WideId = {0xA3F84EAB, 0x0FAA, 0x497E, {0xA3, 0x9C, 0xEE, 0x6E, 0xD6, 0x0B, 0x2D, 0x84}};
  virtual const void * DXC_CALL getString() = 0;
  virtual size_t DXC_CALL getLength() = 0;
};

struct OperationResult : Unknown {
  static constexpr Guid Id = {0xCEDB484A, 0xD4E9, 0x445A, {0xB9, 0x91, 0xCA, 0x21, 0xCA, 0x15, 0x7D, 0xC2}};
  virtual Status DXC_CALL getStatus(Status *) = 0;
  virtual Status DXC_CALL getResult(Blob **) = 0;
  virtual Status DXC_CALL getErrorBuffer(EncodedBlob **) = 0;
};

enum class Output : uint32_t {
  None = 0, Object = 1, Errors = 2, Pdb = 3, Hash = 4, Reflection = 8, RootSignature = 9,
};

struct Result : OperationResult {
  static constexpr Guid Id = {0x58346CDA, 0xDDE7, 0x4497, {0x94, 0x61, 0x6F, 0x87, 0xAF, 0x5E, 0x06, 0x59}};
  virtual Bool DXC_CALL hasOutput(Output) = 0;
  virtual Status DXC_CALL getOutput(Output, const Guid &, void **, TextBlob **Name) = 0;
  virtual uint32_t DXC_CALL getNumOutputs() = 0;
  virtual Output DXC_CALL getOutputByIndex(uint32_t) = 0;
  virtual Output DXC_CALL getPrimaryOutput() = 0;
};

struct Compiler : Unknown {
  static constexpr Guid Id = {0x8C210BF3, 0x011F, 0x4422, {0x8D, 0x70, 0x6F, 0x9A, 0xCB, 0x8D, 0xB6, 0x17}};
  virtual Status DXC_CALL compile(Blob *Source, WideText Name, WideText Entry, WideText Profile,
                                  WideText *Arguments, uint32_t NumArguments, const void *Defines,
                                  uint32_t NumDefines, Unknown *Includes, OperationResult **) = 0;
  virtual Status DXC_CALL preprocess(Blob *Source, WideText Name, WideText *Arguments,
                                     uint32_t NumArguments, const void *Defines, uint32_t NumDefines,
                                     Unknown *Includes, OperationResult **) = 0;
  virtual Status DXC_CALL disassemble(Blob *, EncodedBlob **) = 0;
};

struct Compiler2 : Compiler {
  static constexpr Guid Id = {0xA005A9D9, 0xB8BB, 0x4594, {0xB5, 0xC9, 0x0E, 0x63, 0x3B, 0xEC, 0x4D, 0x37}};
  virtual Status DXC_CALL compileWithDebug(Blob *Source, WideText Name, WideText Entry, WideText Profile,
                                           WideText *Arguments, uint32_t NumArguments, const void *Defines,
                                           uint32_t NumDefines, Unknown *Includes, OperationResult **,
                                           wchar_t **DebugName, Blob **Pdb) = 0;
};

struct Buffer {
  const void *Pointer;
  size_t Size;
  uint32_t Page;
};

struct Compiler3 : Unknown {
  static constexpr Guid Id = {0x228B4687, 0x5A6A, 0x4730, {0x90, 0x0C, 0x97, 0x02, 0xB2, 0x20, 0x3F, 0x54}};
  virtual Status DXC_CALL compileBuffer(const Buffer *Source, WideText *Arguments, uint32_t NumArguments,
                                        Unknown *Includes, const Guid &, void **) = 0;
  virtual Status DXC_CALL disassembleBuffer(const Buffer *, const Guid &, void **) = 0;
};

struct VersionInfo : Unknown {
  static constexpr Guid Id = {0xB04F5B50, 0x2059, 0x4F12, {0xA8, 0xFF, 0xA1, 0xE0, 0xCD, 0xE1, 0xCC, 0x7E}};
  virtual Status DXC_CALL getVersion(uint32_t *Major, uint32_t *Minor) = 0;
  virtual Status DXC_CALL getFlags(uint32_t *) = 0;
};

struct VersionInfo2 : VersionInfo {
  static constexpr Guid Id = {0xFB6904C4, 0x42F0, 0x4B62, {0x9C, 0x46, 0x98, 0x3A, 0xF7, 0xDA, 0x7C, 0x83}};
  virtual Status DXC_CALL getCommitInfo(uint32_t *Count, char **Hash) = 0;
};

struct VersionInfo3 : Unknown {
  static constexpr Guid Id = {0x5E13E843, 0x9D25, 0x473C, {0x9A, 0xD2, 0x03, 0xB2, 0xD0, 0xB4, 0x4B, 0x1E}};
  virtual Status DXC_CALL getCustomVersion(char **) = 0;
};

struct Extensions : Unknown {
  static constexpr Guid Id = {0x282A56B4, 0x3F56, 0x4360, {0x98, 0xC7, 0x9E, 0xA0, 0x4A, 0x75, 0x22, 0x72}};
  virtual Status DXC_CALL addSemanticDefine(WideText) = 0;
  virtual Status DXC_CALL excludeSemanticDefine(WideText) = 0;
  virtual Status DXC_CALL addDefine(WideText) = 0;
  virtual Status DXC_CALL addIntrinsics(Unknown *Table) = 0;
  virtual Status DXC_CALL setSemanticDefineValidator(Unknown *) = 0;
  virtual Status DXC_CALL setSemanticDefineMetadata(const char *Name) = 0;
};

struct Extensions2 : Extensions {
  static constexpr Guid Id = {0x2490C368, 0x89EE, 0x4491, {0xA4, 0xB2, 0xC6, 0x54, 0x7B, 0x6C, 0x93, 0x81}};
  virtual Status DXC_CALL setTriple(const char *) = 0;
};

struct Extensions3 : Extensions2 {
  static constexpr Guid Id = {0xA1B19880, 0xFB1F, 0x4920, {0x9B, 0xC5, 0x50, 0x35, 0x64, 0x83, 0xBA, 0xC1}};
  virtual Status DXC_CALL addRequiredSemanticDefine(WideText) = 0;
};

struct ContainerEvents : Unknown {
  static constexpr Guid Id = {0x0CFC5058, 0x342B, 0x4FF2, {0x83, 0xF7, 0x04, 0xC1, 0x2A, 0xAD, 0x3D, 0x01}};
  virtual Status DXC_CALL addHandler(Unknown *Handler, uint64_t *Cookie) = 0;
  virtual Status DXC_CALL removeHandler(uint64_t Cookie) = 0;
};

struct Linker : Unknown {
  static constexpr Guid Id = {0xF1B5BE2A, 0x62DD, 0x4327, {0xA1, 0xC2, 0x42, 0xAC, 0x1E, 0x1E, 0x78, 0xE6}};
  virtual Status DXC_CALL registerLibrary(WideText Name, Blob *) = 0;
  virtual Status DXC_CALL link(WideText Entry, WideText Profile, const WideText *Libraries,
                               uint32_t NumLibraries, const WideText *Arguments, uint32_t NumArguments,
                               OperationResult **) = 0;
};

struct Validator : Unknown {
  static constexpr Guid Id = {0xA6E82BD2, 0x1FD7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xE7, 0x97, 0xF4, 0x9A}};
  /// Lets the validator write the digest into the container that it is given.
  static constexpr uint32_t InPlaceEdit = 1;
  static constexpr uint32_t RootSignatureOnly = 2;
  /// The input is bitcode, and nothing is signed.
  static constexpr uint32_t ModuleOnly = 4;
  virtual Status DXC_CALL validate(Blob *, uint32_t Flags, OperationResult **) = 0;
};

struct Validator2 : Validator {
  static constexpr Guid Id = {0x458E1FD1, 0xB1B2, 0x4750, {0xA6, 0xE1, 0x9C, 0x10, 0xF0, 0x3B, 0xED, 0x92}};
  virtual Status DXC_CALL validateWithDebug(Blob *, uint32_t Flags, const Buffer *DebugBitcode,
                                            OperationResult **) = 0;
};
// clang-format on

using CreateInstance = Status DXC_CALL(const Guid &Class, const Guid &Interface,
                                       void **);
using CreateInstance2 = Status DXC_CALL(Unknown *Allocator, const Guid &Class,
                                        const Guid &Interface, void **);

/// Owns one reference.
template <typename T> class Ref {
public:
  Ref() = default;
  /// Takes over the caller's reference.
  explicit Ref(T *Owned) : Pointer(Owned) {}
  Ref(Ref &&Other) noexcept : Pointer(Other.take()) {}
  Ref &operator=(Ref Other) {
    std::swap(Pointer, Other.Pointer);
    return *this;
  }
  ~Ref() {
    if (Pointer)
      Pointer->release();
  }

  explicit operator bool() const { return Pointer; }
  T *operator->() const { return Pointer; }
  T *get() const { return Pointer; }
  T *take() { return std::exchange(Pointer, nullptr); }
  /// Where a callee puts a new reference.
  T **put() { return &Pointer; }
  void **putVoid() { return reinterpret_cast<void **>(&Pointer); }

private:
  T *Pointer = nullptr;
};

/// Null if \p Object lacks the interface.
template <typename T> Ref<T> query(Unknown *Object) {
  Ref<T> Found;
  if (Object)
    Object->queryInterface(T::Id, Found.putVoid());
  return Found;
}

/// Sets an out-pointer to null, as COM wants of a call that may fail. False if
/// there is none.
template <typename T> bool clear(T **Out) {
  if (Out)
    *Out = nullptr;
  return Out;
}

/// Counts the references to a Derived, which is made with new.
template <typename Derived, typename... Interfaces>
class Counted : public Interfaces... {
public:
  unsigned long DXC_CALL addRef() override { return ++Count; }
  unsigned long DXC_CALL release() override {
    unsigned long Left = --Count;
    if (Left == 0)
      delete static_cast<Derived *>(this);
    return Left;
  }

protected:
  /// Ends a queryInterface with \p Found, which may be null.
  Status answer(Unknown *Found, void **Out) {
    if (!Out)
      return NullPointer;
    *Out = Found;
    if (Found)
      addRef();
    return Found ? Ok : NoInterface;
  }

private:
  friend Derived;
  Counted() = default;
  std::atomic<unsigned long> Count = 1;
};

Ref<TextBlob> makeBlob(llvm::StringRef Bytes);
/// \p Text, which is UTF-8, in the encoding \p Page.
Ref<TextBlob> makeText(llvm::StringRef Text, uint32_t Page = Utf8Page);

/// The encoding of \p Text; UTF-8 if it is null or does not say.
uint32_t getPage(EncodedBlob *Text);
/// In UTF-8; empty for null.
std::string toUtf8(EncodedBlob *Text);
std::string toUtf8(WideText Text);

} // namespace dxc::com

#endif
