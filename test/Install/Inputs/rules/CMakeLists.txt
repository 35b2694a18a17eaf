cmake_minimum_required(VERSION 3.16)
project(Rules LANGUAGES NONE)
find_package(DxilPasses REQUIRED)

# This comes before the rule that makes its library.
dxil_link(TARGET shader OUTPUT vs.dxil PROFILE vs_6_6 ENTRY propVS LIBRARIES out/both.dxil
  FLAGS -Freout/glued.refl /Fh=headers/vs.h)
set(libraries math.dxil stages.dxil)
dxil_link(OUTPUT out/both.dxil PROFILE lib_6_6 LIBRARIES "${libraries}"
  FLAGS -exports "propVS;propPS")

dxil_permute(TARGET shader MANIFEST props.json OUTPUT props/{hash}.dxil LIBRARIES out/both.dxil
  STAGES vs_6_6:propVS ps_6_6:propPS VARY "fade=0.5;1")

if(MISTAKE STREQUAL axis)
  dxil_permute(MANIFEST m.json OUTPUT {hash} PROFILE ps_6_6 LIBRARIES math.dxil VARY fade=0;1)
elseif(MISTAKE STREQUAL profile)
  dxil_link(OUTPUT a.dxil LIBRARIES math.dxil)
elseif(MISTAKE STREQUAL shadow)
  dxil_link(OUTPUT math.dxil PROFILE lib_6_x LIBRARIES stages.dxil)
  dxil_link(OUTPUT a.dxil PROFILE lib_6_x LIBRARIES math.dxil)
endif()
