BUILD ?= build
PREFIX ?= /usr/local
VENV ?= $(BUILD)/venv
STAGE := $(abspath $(BUILD))/stage
CMAKE_FLAGS ?=

.PHONY: all demo test lint bench install stage clean

all:
	@scripts/install-packages build
	@cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS) >/dev/null
	@cmake --build $(BUILD)

install: all
	cmake --install $(BUILD) --prefix $(abspath $(PREFIX))

# The tests run against an installed copy, as a user's programs would.
stage:
	@scripts/install-packages test
	@$(MAKE) --no-print-directory all
	@cmake --install $(BUILD) --prefix $(STAGE) >/dev/null

$(VENV)/ready: tests/requirements.txt
	@scripts/install-packages test
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install -q -r $<
	@touch $@

test: stage $(VENV)/ready
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error
	/usr/lib/llvm-22/bin/lit -sv -Dprefix=$(STAGE) -Dvenv=$(abspath $(VENV)) \
	    -Doutput=$(abspath $(BUILD))/lit tests

lint: stage $(VENV)/ready
	@scripts/install-packages lint
	scripts/lint $(BUILD) $(VENV)

clean:
	rm -rf $(BUILD)
