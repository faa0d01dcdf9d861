// A local that a heap transform removes does not keep its kernel generic. The callees are unknown
// to lockstep-opt, and defined for the run.
// RUN: device_ir | lockstep-opt - -S -o out.ll --report | filecheck REPORT
// RUN: filecheck <out.ll
// RUN: ARCH=gfx90a device_ir | lockstep-opt - -o out.bc --report | filecheck REPORT
// RUN: passes -DCALLEES
#include "check.h"

#pragma omp begin declare target
void unknown(int *hits);
#pragma omp begin assumes ext_spmd_amenable
void amenable(void);
void use(__attribute__((noescape)) int *local);
#pragma omp end assumes

#ifdef CALLEES
void unknown(int *hits) {
#pragma omp for
  for (int i = 0; i < 50; i++)
    hits[i]++;
}
void amenable(void) {}
__attribute__((noinline)) void use(__attribute__((noescape)) int *local) { *local = 1; }
#endif
#pragma omp end declare target

// REPORT: _plain_
// REPORT-NEXT: generic -> spmd
// REPORT-NEXT: heap calls: 0
static void plain(int *hits) {
#pragma omp target teams num_teams(1) map(hits[ : 50])
  {
    for (int i = 0; i < 3; i++) {
#pragma omp parallel
      unknown(hits);
    }
    amenable();
  }
}

// REPORT: _on_stack_
// REPORT-NEXT: generic -> spmd
// REPORT-NEXT: heap calls: 0
static void on_stack(int *hits) {
#pragma omp target teams num_teams(1) map(hits[ : 50])
  {
    int local;
    use(&local);
    for (int i = 0; i < 3; i++) {
#pragma omp parallel
      unknown(hits);
    }
    amenable();
  }
}

// REPORT: _in_shared_
// REPORT-NEXT: generic -> spmd
// REPORT-NEXT: heap calls: 0
static void in_shared(int *hits, int *total) {
#pragma omp target teams num_teams(1) map(hits[ : 50], total[ : 1])
  {
    struct {
      _Alignas(64) int value;
    } counter = {0};
    for (int i = 0; i < 3; i++) {
#pragma omp parallel
      {
#pragma omp master
        counter.value++;
        unknown(hits);
      }
    }
    *total = counter.value + (int)((size_t)&counter % 64);
    amenable();
  }
}

// CHECK: counter{{.*}} = internal addrspace(3) global {{.*}} align 64
// CHECK-NOT: call {{.*}}@__kmpc_{{alloc|free}}_shared
// CHECK: %local{{.*}} = alloca [4 x i8], align 16
// CHECK-NOT: call {{.*}}@__kmpc_{{alloc|free}}_shared

int main(void) {
  int hits[50] = {0}, total = 0;
  plain(hits);
  on_stack(hits);
  in_shared(hits, &total);
  for (int i = 0; i < 50; i++)
    EXPECT(hits[i] == 9);
  EXPECT(total == 3);
  return verdict();
}
