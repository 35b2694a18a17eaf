// dxc -T lib_6_x -disable-payload-qualifiers payload-middle.hlsl -Fo payload-middle.dxil
#include "payload.hlsli"
export void cutTwice(inout Payload p, float alpha) { cutOut(p, alpha); }
