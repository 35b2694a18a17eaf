// dxc -T lib_6_x plane.hlsl -Fo plane.dxil
struct Ticket { float3 centre; float4 planes[2]; };
export float plane(Ticket ticket, uint i) { return ticket.planes[1].z; }
