# The stand-in driver that plays back timings, and the tests that are too slow for `make test`.
PLAYBACK := $(OBJ)/tests/bench/playback
TEST_PRODUCTS += $(PLAYBACK)/libcuda.so.1
$(OBJ)/tests/bench/playback.%: FILE_FLAGS += $(CUDA_HEADERS) -fno-sanitize=all
$(OBJ)/tests/bench/kernels/%: FILE_FLAGS += -Ikernels

# The simulator's driver has the same soname, so it is depended on under another name.
$(PLAYBACK)/libcuda.so.1: $(OBJ)/tests/bench/playback.o
	@mkdir -p $(@D)
	@echo "  LD    $@"
	@$(CC) -shared -Wl,-soname,libsimulator.so -x c /dev/null -o $(@D)/empty.so
	@$(CC) -shared -Wl,-Bsymbolic,-soname,libcuda.so.1,--no-as-needed $< \
	  $(@D)/empty.so -lm -o $@
	@ln -sf '$(abspath $(LIB))/sim/libcuda.so' $(@D)/libsimulator.so
	@ln -sf $(@F) $(@D)/libnvidia-ml.so.1

$(OBJ)/tests/bench/amd_test: $(BENCH) $(ANALYSIS)

# $(call run_optional,NAME): runs tests/bench/NAME.slow, which `make test` passes over.
define run_optional
@rm -rf $(BUILD)/tests/$(1) && mkdir -p $(BUILD)/tests/$(1)
@cd $(BUILD)/tests/$(1) && ROOT='$(CURDIR)' BUILD='$(abspath $(BUILD))' HERE='$(CURDIR)/tests/bench' \
  BUNDLE_FILE='$(abspath $(BUNDLE_FILE))' PATH='$(abspath $(BIN))':"$$PATH" \
  bash -euo pipefail '$(CURDIR)/tests/bench/$(1).slow'
@rm -rf $(BUILD)/tests/$(1) && echo '1 passed, 0 failed'
endef

.PHONY: test-bundle test-slurm
test-bundle: bundle
	$(call run_optional,bundle)

test-slurm: all
	@scripts/packages.sh slurmctld slurmd slurm-client munge
	$(call run_optional,slurm)
