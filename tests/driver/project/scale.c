#include "scale.h"

int offset = 7;

int scale(int x) { return 3 * x + offset; }
