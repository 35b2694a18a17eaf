// dxc -T lib_6_6 -Zpr -Qstrip_reflect stripped_rows.hlsl -Fo stripped_rows.dxil
export void put(inout float2x2 m) { m._m01 = 9; }
