# An installed tree is the build folder's bin/, lib/ and share/, with a copy of the toolchain folder
# in place of the link to it. LLVM, and a CUDA that set-up found on the machine, stay where they are.
PREFIX ?= /usr/local
DIST := lockstep-$(VERSION)

# $(call install_tree,FOLDER)
define install_tree
@mkdir -p '$(1)/bin' '$(1)/lib' '$(1)/share/doc'
@rm -rf '$(1)/lib/lockstep' '$(1)/share/lockstep' '$(1)/share/doc/lockstep'
@cp -RP --remove-destination $(BIN)/lockstep-* '$(1)/bin'
@cp -RP $(LIB) '$(1)/lib' && cp -RL $(SHARE) '$(1)/share'
@rm '$(1)/lib/lockstep/toolchain' && cp -RP '$(TOOLCHAIN)/.' '$(1)/lib/lockstep/toolchain'
@mkdir '$(1)/share/doc/lockstep' && cp -R $(wildcard *.md LICENSE*) docs '$(1)/share/doc/lockstep'
endef

# A shell leaves the tilde of PREFIX=~/x alone unless it is bash.
INSTALLED = $(DESTDIR)$(if $(filter ~/%,$(firstword $(PREFIX))),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))

.PHONY: install dist bench-build
install: all
	@[ ! '$(INSTALLED)/bin' -ef $(BIN) ] || { echo 'PREFIX is the build folder' >&2 && false; }
	$(call install_tree,$(INSTALLED))
	@echo 'Installed in $(INSTALLED)'

DIST_FILE ?= $(BUILD)/$(DIST).tar.gz
dist: all
	$(call install_tree,$(DIST_FILE).tree/$(DIST))
	@tar -C '$(DIST_FILE).tree' --owner=0 --group=0 -I 'gzip -1' -cf '$(DIST_FILE).tree/archive' $(DIST)
	@mv '$(DIST_FILE).tree/archive' '$(DIST_FILE)' && rm -r '$(DIST_FILE).tree'
	@echo 'Wrote $(DIST_FILE)'

# KERNELS lists the sizes. Stock LLVM, whose time is quadratic, stops at STOCK_LIMIT.
KERNELS ?= 30 100 300 1000 3000
STOCK_LIMIT ?= 300
bench-build: all
	@scripts/packages.sh time
	@scripts/bench-build.sh '$(BUILD)' '$(or $(OUT),results/runs/build-time.json)' $(STOCK_LIMIT) $(KERNELS)
