// The interfaces of DXC's compiler that do not compile.
//
// Any interface leads to all the others of its object, so handing out one of
// DXC's own would lead to a compiler without our passes. These are ours, and
// forward each call; one that we do not know is not offered.
#ifndef DXC_LIB_HOSTS_DXCPLUGIN_SIDEINTERFACES_H
#define DXC_LIB_HOSTS_DXCPLUGIN_SIDEINTERFACES_H

#include "Driver/DxcApi.h"

namespace dxc::plugin {

class SideInterfaces : public com::VersionInfo2,
                       public com::VersionInfo3,
                       public com::Extensions3,
                       public com::ContainerEvents {
public:
  using Status = com::Status;

  Status DXC_CALL getVersion(uint32_t *Major, uint32_t *Minor) override {
    if (!Major || !Minor)
      return com::NullPointer;
    return get<VersionInfo>()->getVersion(Major, Minor);
  }
  Status DXC_CALL getFlags(uint32_t *Flags) override {
    return Flags ? get<VersionInfo>()->getFlags(Flags) : com::NullPointer;
  }
  Status DXC_CALL getCommitInfo(uint32_t *Count, char **Hash) override {
    if (!com::clear(Hash) || !Count)
      return com::NullPointer;
    return get<VersionInfo2>()->getCommitInfo(Count, Hash);
  }
  Status DXC_CALL getCustomVersion(char **Text) override {
    if (!com::clear(Text))
      return com::NullPointer;
    return get<VersionInfo3>()->getCustomVersion(Text);
  }
  Status DXC_CALL addSemanticDefine(com::WideText Name) override {
    return get<Extensions>()->addSemanticDefine(Name);
  }
  Status DXC_CALL excludeSemanticDefine(com::WideText Name) override {
    return get<Extensions>()->excludeSemanticDefine(Name);
  }
  Status DXC_CALL addDefine(com::WideText Name) override {
    return get<Extensions>()->addDefine(Name);
  }
  Status DXC_CALL addIntrinsics(com::Unknown *Table) override {
    return get<Extensions>()->addIntrinsics(Table);
  }
  Status DXC_CALL setSemanticDefineValidator(com::Unknown *Validator) override {
    return get<Extensions>()->setSemanticDefineValidator(Validator);
  }
  Status DXC_CALL setSemanticDefineMetadata(const char *Name) override {
    return get<Extensions>()->setSemanticDefineMetadata(Name);
  }
  Status DXC_CALL setTriple(const char *Triple) override {
    return get<Extensions2>()->setTriple(Triple);
  }
  Status DXC_CALL addRequiredSemanticDefine(com::WideText Name) override {
    return get<Extensions3>()->addRequiredSemanticDefine(Name);
  }
  Status DXC_CALL addHandler(com::Unknown *Handler, uint64_t *Cookie) override {
    if (!Cookie)
      return com::NullPointer;
    return get<ContainerEvents>()->addHandler(Handler, Cookie);
  }
  Status DXC_CALL removeHandler(uint64_t Cookie) override {
    return get<ContainerEvents>()->removeHandler(Cookie);
  }

protected:
  void forwardTo(com::Ref<com::Unknown> Compiler) {
    Real = std::move(Compiler);
  }

  /// Null unless both we and DXC have it.
  com::Unknown *findSideInterface(const com::Guid &Wanted) {
    for (com::Unknown *Found :
         {offer<VersionInfo>(Wanted), offer<VersionInfo2>(Wanted),
          offer<VersionInfo3>(Wanted), offer<Extensions>(Wanted),
          offer<Extensions2>(Wanted), offer<Extensions3>(Wanted),
          offer<ContainerEvents>(Wanted)})
      if (Found)
        return Found;
    return nullptr;
  }

private:
  template <typename T> com::Ref<T> get() { return com::query<T>(Real.get()); }

  template <typename T> com::Unknown *offer(const com::Guid &Wanted) {
    return Wanted == T::Id && get<T>() ? static_cast<T *>(this) : nullptr;
  }

  com::Ref<com::Unknown> Real;
};

} // namespace dxc::plugin

#endif
