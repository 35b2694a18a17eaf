// dxc -T cs_6_6 collatz.hlsl -Zi -Qembed_debug -Fo collatz.dxil
RWStructuredBuffer<uint> Steps : register(u0);

[numthreads(8, 1, 1)]
void main(uint Thread : SV_DispatchThreadID) {
  uint Count = 0;
  for (uint N = Thread + 1; N != 1; ++Count) {
    [branch] if (N % 2)
      N = 3 * N + 1;
    else
      N /= 2;
  }
  Steps[Thread] = Count;
}
