// dxc -T lib_6_8 -Fo graph.dxil
struct Work { float3 direction; };
float3 ambient(float3 direction);
[Shader("node")] [NodeLaunch("thread")]
void light(ThreadNodeInputRecord<Work> work, [MaxRecords(1)] NodeOutput<Work> next) {
  ThreadNodeOutputRecords<Work> record = next.GetThreadNodeOutputRecords(1);
  record.Get().direction = ambient(work.Get().direction);
  record.OutputComplete();
}
