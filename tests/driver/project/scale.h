/* A small project whose device code is spread over three files. */
#pragma once

#pragma omp begin declare target
extern int offset;
int scale(int x);
#pragma omp end declare target

/* The sum of scale(i) for i below n, from a kernel of the library's own. */
long sum_scaled(int n);
