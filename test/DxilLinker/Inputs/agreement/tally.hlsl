// dxc -T lib_6_x tally.hlsl -Fo tally.dxil
groupshared uint tally;
export uint takeTicket() { uint ticket; InterlockedAdd(tally, 1, ticket); return ticket; }
