SYNTHETIC := $(OBJ)/tests/analysis/synthetic.o $(OBJ)/analysis.a
SYNTHESIZE := $(OBJ)/tests/analysis/synthesize
TEST_PRODUCTS += $(SYNTHESIZE)

$(patsubst %.c,$(OBJ)/%,$(wildcard tests/analysis/*_test.c)): $(SYNTHETIC)
$(SYNTHESIZE): LDLIBS += -ljansson
$(SYNTHESIZE): %: %.o $(SYNTHETIC) $(COMMON)
	$(link)

# The fuzzing of results files and command lines that `make test` does, SCALE times as long.
.PHONY: fuzz-results
fuzz-results: all $(OBJ)/tests/analysis/fuzz_test
	@rm -rf $(BUILD)/fuzz-results && mkdir $(BUILD)/fuzz-results && cd $(BUILD)/fuzz-results && \
	  PATH='$(abspath $(BIN))':"$$PATH" HERE='$(CURDIR)/tests/analysis' FUZZ_SCALE=$(or $(SCALE),20) \
	  FUZZ_SEED=$(or $(SEED),1) '$(abspath $(OBJ))/tests/analysis/fuzz_test'

# Times `history` on a thousand runs.
.PHONY: bench-history
bench-history: all $(SYNTHESIZE)
	@runs=$$(mktemp -d) && trap 'rm -r "$$runs"' EXIT && cd "$$runs" && \
	  '$(abspath $(SYNTHESIZE))' --source=1 --kernels=27 --samples=30 --runs=1000 && \
	  bash -c 'time "$$0" history . >/dev/null' '$(abspath $(BIN))/lockstep-bench'
