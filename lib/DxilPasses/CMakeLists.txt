file(GLOB sources CONFIGURE_DEPENDS Late/*.cpp Legalize/*.cpp Lower/*.cpp Optimize/*.cpp)
dxc_add_library(DxilPasses SOURCES ${sources} USES DxilAnalysis)

# The registry names every pass, so it comes after LinAlg's too.
file(GLOB sources CONFIGURE_DEPENDS Pipeline/*.cpp)
dxc_add_library(DxilPipeline SOURCES ${sources} USES DxilLinAlg)
