PRODUCTS += $(BIN)/lockstep-cc $(BIN)/lockstep-c++ $(SHARE)/twin/curand_mtgp32_kernel.h

$(BIN)/lockstep-cc: LDLIBS += $(LLVM_LIBS) -ljansson -lelf
$(BIN)/lockstep-cc: $(call objects,$(wildcard optimizer/driver/*.c)) $(OBJ)/optimizer.a $(COMMON)
	$(link)

$(BIN)/lockstep-c++: | $(BIN)/lockstep-cc
	@ln -sf lockstep-cc $@

# Clang's CUDA prelude includes this header of cuRAND, and needs nothing from it.
$(SHARE)/twin/curand_mtgp32_kernel.h:
	@mkdir -p $(@D) && touch $@
