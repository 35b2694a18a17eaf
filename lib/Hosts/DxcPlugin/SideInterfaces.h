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

  Status getVersion(uint32_t *Major, uint32_t *Minor) override {
    return get<VersionInfo>()->getVersion(Major, Minor);
  }
  Status getFlags(uint32_t *Flags) override {
    return get<VersionInfo>()->getFlags(Flags);
  }
  Status getCommitInfo(uint32_t *Count, char **Hash) override {
    return get<VersionInfo2>()->getCommitInfo(Count, Hash);
  }
  Status getCustomVersion(char **Text) override {
    return get<VersionInfo3>()->getCustomVersion(Text);
  }
  Status addSemanticDefine(com::WideText Name) override {
    return get<Extensions>()->addSemanticDefine(Name);
  }
  Status excludeSemanticDefine(com::WideText Name) override {
    return get<Extensions>()->excludeSemanticDefine(Name);
  }
  Status addDefine(com::WideText Name) override {
    return get<Extensions>()->addDefine(Name);
  }
  Status addIntrinsics(com::Unknown *Table) override {
    return get<Extensions>()->addIntrinsics(Table);
  }
  Status setSemanticDefineValidator(com::Unknown *Validator) override {
    return get<Extensions>()->setSemanticDefineValidator(Validator);
  }
  Status setSemanticDefineMetadata(const char *Name) override {
    return get<Extensions>()->setSemanticDefineMetadata(Name);
  }
  Status setTriple(const char *Triple) override {
    return get<Extensions2>()->setTriple(Triple);
  }
  Status addRequiredSemanticDefine(com::WideText Name) override {
    return get<Extensions3>()->addRequiredSemanticDefine(Name);
  }
  Status addHandler(com::Unknown *Handler, uint64_t *Cookie) override {
    return get<ContainerEvents>()->addHandler(Handler, Cookie);
  }
  Status removeHandler(uint64_t Cookie) override {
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
