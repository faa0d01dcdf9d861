# The results format and the subcommands that read it. Link with -ljansson.
ANALYSIS := $(OBJ)/analysis.a
$(ANALYSIS): $(call objects,$(wildcard harness/results/*.c harness/analysis/*.c))
PRODUCTS += $(ANALYSIS)
