// dxc -T lib_6_x -disable-payload-qualifiers payload-shaders.hlsl -Fo payload-shaders.dxil
#include "payload.hlsli"
#define ANY_HIT(name) [shader("anyhit")] void name(inout Payload p, BuiltInTriangleIntersectionAttributes a)
ANY_HIT(whole) { cutOut(p, a.barycentrics.x); }
ANY_HIT(around) { p.alpha = 11; cutOut(p, a.barycentrics.x); p.layers = 33; }
ANY_HIT(member) { cutLayers(p.layers, a.barycentrics.x); }
ANY_HIT(lanes) { cutTint(p.tint, a.barycentrics.x); }
ANY_HIT(nested) { cutTwice(p, a.barycentrics.x); }
ANY_HIT(counted) { p.layers += 11; cutAlone(a.barycentrics.x); p.alpha = 33; }
ANY_HIT(later) { cutAlone(a.barycentrics.x); p.alpha = RayTCurrent(); }
ANY_HIT(unrelated) { uint layers = 0; cutLayers(layers, a.barycentrics.x); p.layers += layers; }
ANY_HIT(unclear) { p.layers = 11; cutAlone(a.barycentrics.x); }
ANY_HIT(candidate) { Payload q = (Payload)0; cutOut(q, a.barycentrics.x); if (q.alpha < p.alpha) p = q; }
ANY_HIT(copied) { Payload q = p; cutOut(q, a.barycentrics.x); p.layers = q.layers; }
ANY_HIT(overwritten) { p.layers = 1; p.alpha = 11; p.tint = 3; p.frame = 5; cutOut(p, a.barycentrics.x); }
