#include "Driver/DxcApi.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace dxc;
using namespace dxc::com;

namespace {
/// \p Page is zero for bytes that are not text. Text includes its terminator.
class OwnedBlob final : public Counted<OwnedBlob, TextBlob> {
public:
  OwnedBlob(StringRef Bytes, uint32_t Page) : Bytes(Bytes), Page(Page) {}

  Status DXC_CALL queryInterface(const Guid &Wanted, void **Out) override {
    bool Has = Wanted == Unknown::Id || Wanted == Blob::Id ||
               Wanted == EncodedBlob::Id ||
               (Page && Wanted == (Page == Utf8Page ? Utf8Id : WideId));
    return answer(Has ? this : nullptr, Out);
  }
  void *DXC_CALL getPointer() override { return Bytes.data(); }
  size_t DXC_CALL getSize() override { return Bytes.size(); }
  Status DXC_CALL getEncoding(Bool *Known, uint32_t *Out) override {
    if (!Known || !Out)
      return NullPointer;
    *Known = Page != 0;
    *Out = Page;
    return Ok;
  }
  const void *DXC_CALL getString() override { return Bytes.data(); }
  size_t DXC_CALL getLength() override {
    return Bytes.size() / (Page == WidePage ? sizeof(wchar_t) : 1) - 1;
  }

private:
  std::string Bytes;
  uint32_t Page;
};
} // namespace

Ref<TextBlob> com::makeBlob(StringRef Bytes) {
  return Ref<TextBlob>(new OwnedBlob(Bytes, 0));
}

Ref<TextBlob> com::makeText(StringRef Text, uint32_t Page) {
  // A message may quote bytes of a corrupt file, and DXC refuses invalid text.
  std::string Valid = json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
  std::wstring Wide;
  if (Page != WidePage || !ConvertUTF8toWide(Valid, Wide))
    return Ref<TextBlob>(
        new OwnedBlob({Valid.c_str(), Valid.size() + 1}, Utf8Page));
  return Ref<TextBlob>(
      new OwnedBlob({reinterpret_cast<const char *>(Wide.c_str()),
                     (Wide.size() + 1) * sizeof(wchar_t)},
                    WidePage));
}

uint32_t com::getPage(EncodedBlob *Text) {
  Bool Known = false;
  uint32_t Page = 0;
  return Text && Text->getEncoding(&Known, &Page) == Ok && Known ? Page
                                                                 : Utf8Page;
}

std::string com::toUtf8(WideText Text) {
  std::string Narrow;
  convertWideToUTF8(Text ? Text : L"", Narrow);
  return Narrow;
}

std::string com::toUtf8(EncodedBlob *Text) {
  if (!Text || Text->getSize() == 0)
    return "";
  if (getPage(Text) != WidePage)
    return Text->getBytes().rtrim('\0').str();
  return toUtf8(std::wstring(static_cast<wchar_t *>(Text->getPointer()),
                             Text->getSize() / sizeof(wchar_t))
                    .c_str());
}
