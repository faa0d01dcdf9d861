SYNTHETIC := $(OBJ)/tests/analysis/synthetic.o $(OBJ)/analysis.a
SYNTHESIZE := $(OBJ)/tests/analysis/synthesize
TEST_PRODUCTS += $(SYNTHESIZE)

$(patsubst %.c,$(OBJ)/%,$(wildcard tests/analysis/*_test.c)): $(SYNTHETIC)
$(SYNTHESIZE): LDLIBS += -ljansson
$(SYNTHESIZE): %: %.o $(SYNTHETIC) $(COMMON)
	$(link)
