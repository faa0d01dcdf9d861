#include "optimizer/lockstep.h"
int main(void) {
  for (unsigned i = 0; i < lockstep_transform_count(); i++)
    printf("%-20s%s\n", lockstep_transform_name(i), lockstep_transform_summary(i));
}
