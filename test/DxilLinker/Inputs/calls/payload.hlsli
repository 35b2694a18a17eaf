struct Payload { uint layers; float alpha; float3 tint; float2x2 frame; };
void cutOut(inout Payload p, float alpha);
void cutLayers(inout uint layers, float alpha);
void cutTint(inout float3 tint, float alpha);
void cutTwice(inout Payload p, float alpha);
void cutAlone(float alpha);
