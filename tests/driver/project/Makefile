CFLAGS = -O2 -Wall -Werror -fopenmp --offload-arch=sm_90 -MMD

prog: main.o libscale.a
	$(CC) $(CFLAGS) -o $@ main.o -L. -lscale

libscale.a: scale.o sum.o
	$(AR) rcs $@ $^

-include *.d
