/* Statistics on raw samples, which are GArrays of double. None assumes a distribution. */
#pragma once

#include <glib.h>

typedef struct {
  double value, low, high;
} Estimate;

/* The median and its 95% interval from order statistics. Fewer than 6 samples cannot give one:
   then low is 0 and high is infinite. With no samples, the value is NaN. */
Estimate median_estimate(const GArray *samples);

/* The larger distance from the value to an end of the interval, as a fraction of the value. */
double relative_uncertainty(Estimate estimate);
