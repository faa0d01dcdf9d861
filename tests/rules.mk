# Every tests/*/NAME_test.c is a cmocka program. A rules.mk adds the archives that one needs.
UNIT_TESTS := $(patsubst %.c,$(OBJ)/%,$(wildcard tests/*/*_test.c))
TEST_PRODUCTS += $(UNIT_TESTS)

$(UNIT_TESTS): LDLIBS += $(COMMON) -lglib-2.0 -lcmocka -ljansson
$(UNIT_TESTS): %: %.o $(COMMON)
	$(link)
