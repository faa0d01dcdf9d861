OPTIMIZER := $(OBJ)/optimizer.a
$(OPTIMIZER): $(call objects,$(filter-out optimizer/lockstep-opt.c,$(wildcard optimizer/*.c \
  optimizer/ir/*.c optimizer/analyses/*.c optimizer/transforms/*.c)))

PRODUCTS += $(BIN)/lockstep-opt
$(BIN)/lockstep-opt: LDLIBS += $(LLVM_LIBS) -ljansson
$(BIN)/lockstep-opt: $(OBJ)/optimizer/lockstep-opt.o $(OPTIMIZER) $(COMMON)
	$(link)
