// Runs the kernel "test" on the CPU, a thread for each work-item, and prints
// its output. There are two groups of 4 x 4; each row is a subgroup.
#include <pthread.h>
#include <stdio.h>

constexpr int Side = 4, Items = Side * Side, Groups = 2, Words = 1024;

extern "C" void test(float *In, float *Out, int *Counts, float *Scratch, int N);

static float In[Words] __attribute__((aligned(64)));
static float Out[Words] __attribute__((aligned(64)));
static float Scratch[Words] __attribute__((aligned(64)));
static int Counts[Words] __attribute__((aligned(64)));
static float Published[Items];
static pthread_barrier_t Barriers[Side + 1];
static int Group;
static thread_local int Item;

extern "C" int hostItem() { return Item; }
extern "C" int hostGroup() { return Group; }

extern "C" void hostBarrier(int IsSubgroup) {
  pthread_barrier_wait(&Barriers[IsSubgroup ? Item / Side : Side]);
}

/// Gives each member of the group the values of all; returns how many.
extern "C" int hostGather(int IsSubgroup, float Value, float *All) {
  int Count = IsSubgroup ? Side : Items;
  Published[Item] = Value;
  hostBarrier(IsSubgroup);
  for (int I = 0; I != Count; ++I)
    All[I] = Published[Item / Count * Count + I];
  hostBarrier(IsSubgroup);
  return Count;
}

static void *runItem(void *Number) {
  Item = *static_cast<int *>(Number);
  test(In, Out, Counts, Scratch, 2 * Side);
  return nullptr;
}

int main() {
  for (int I = 0; I != Words; ++I)
    In[I] = (float)(I * 37 % 101 - 50) / 16;
  for (int I = 0; I <= Side; ++I)
    pthread_barrier_init(&Barriers[I], nullptr, I == Side ? Items : Side);
  for (Group = 0; Group != Groups; ++Group) {
    pthread_t Threads[Items];
    int Numbers[Items];
    for (int I = 0; I != Items; ++I) {
      Numbers[I] = I;
      pthread_create(&Threads[I], nullptr, runItem, &Numbers[I]);
    }
    for (int I = 0; I != Items; ++I)
      pthread_join(Threads[I], nullptr);
  }
  for (int I = 0; I != Words; ++I)
    printf("%d: %a %d\n", I, Out[I], Counts[I]);
}
