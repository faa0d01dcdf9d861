/* nested-parallelism: sets the kernel environment's flag that says whether regions can nest.

   Clang sets it for every kernel, and the runtime then checks the level at each region. It is
   cleared when no region's code can open another, and set when one can. */
#include "optimizer/analyses/modes.h"
#include "optimizer/passes.h"

bool nested_parallelism(Program *program) {
  EACH_IN (Kernel *, kernel, program->kernels) {
    set_setting(kernel, SETTING_MAY_NEST, nested_region(program, kernel) != NULL);
  }
  return false;
}
