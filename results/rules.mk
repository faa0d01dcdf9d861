# The reference results that are committed: how each file is measured, and the gate against them.
REFERENCE ?= results
MEASURE := $(BIN)/lockstep-bench run --cache=$(BUILD)/cache
SWEPT ?= dot,softmax,spmv,stencil,trisolve,triad
REFERENCE_PARTS ?= sm_90 gfx90a sweep correctness build-time simulator-speed \
  $(if $(wildcard /dev/nvidiactl /dev/kfd),gpu)

# One part at a time, since some of them are timed.
.PHONY: reference regress
reference: all
	@for part in $(REFERENCE_PARTS); do $(MAKE) --no-print-directory reference-$$part || exit; done

measure_sm_90 = $(MEASURE) --device=sim --arch=sm_90 -o $(1) \
  --variants='none,llvm,all,cuda,no-*,upto-*,llvm-no-*'
measure_gfx90a = $(MEASURE) --device=sim --arch=gfx90a --variants=llvm,all -o $(1)
measure_sweep = $(MEASURE) --device=sim --arch=sm_90 --variants=llvm,all,cuda -o $(1) \
  --sizes=sweep --filter=$(SWEPT)
measure_gpu = $(MEASURE) --device=gpu -o $(1)
measure_correctness = +$(MAKE) --no-print-directory correctness OUT=$(1)
measure_build-time = +$(MAKE) --no-print-directory bench-build OUT=$(1)
measure_simulator-speed = +$(MAKE) --no-print-directory bench-sim OUT=$(1)

reference-%: all
	$(call measure_$*,'$(REFERENCE)/$*.json')

regress: all
	$(MEASURE) --device=sim --arch=sm_90 --variants=all -o $(BUILD)/regress.json
	$(BIN)/lockstep-bench compare --variants=all '$(REFERENCE)/sm_90.json' $(BUILD)/regress.json
