#include "Host.h"
#include "Hosts/PassBuilder/AllPasses.h"

using namespace dxc;

com::Status plugin::createWithExtraPasses(Settings Wanted,
                                          com::Unknown *Allocator,
                                          const com::Guid &Class,
                                          const com::Guid &Interface,
                                          void **Out) {
  Wanted.LoadExtraPasses = loadAllPasses;
  return createInstance(Wanted, Allocator, Class, Interface, Out);
}
