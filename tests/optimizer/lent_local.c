// `noescape` does not stop an unseen callee from sharing a local with a region's workers, so the
// local must not go on the main thread's stack.
// RUN: device_ir | lockstep-opt - -S | filecheck
// CHECK: lent{{.*}} = internal addrspace(3) global
// CHECK-NOT: %lent{{.*}} = alloca
#pragma omp begin declare target
void unseen(__attribute__((noescape)) int *local);
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
    int lent = 0;
    unseen(&lent);
  }
}
