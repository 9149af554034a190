# The cores' images and, where the vendor's SDK is installed, the program for the board's ARM.
# This folder is all that a board needs: make && sudo make install

EPIPHANY_HOME ?= /opt/adapteva/esdk
PREFIX ?= /usr/local
OUT ?= out

# What the names of the cores' gcc and objdump start with.
CROSS ?= $(EPIPHANY_HOME)/tools/e-gnu/bin/epiphany-elf-

SDK_HOST = $(EPIPHANY_HOME)/tools/host
WARNINGS = -Wall -Wextra -Wconversion $(WERROR)

# Without libgcc, a division or a double fails to link.
DEVICE_FLAGS = -std=c99 -O3 -ffreestanding -fno-tree-loop-distribute-patterns -ffp-contract=off \
	-fno-strict-aliasing -mfp-mode=round-nearest -nostdlib -fstack-usage

IMAGES = $(OUT)/adit-agent.elf $(OUT)/adit-master.elf
PROGRAM = $(OUT)/adit-parallella

all: $(IMAGES) $(if $(wildcard $(SDK_HOST)/include/e-hal.h),$(PROGRAM))

vpath %.c device

$(OUT)/%.o: %.c $(wildcard device/*.h) Makefile
	@mkdir -p $(OUT)
	$(CROSS)gcc $(DEVICE_FLAGS) $(WARNINGS) -c $< -o $@

$(OUT)/adit-%.elf: $(OUT)/%.o $(OUT)/transfer.o device/start.S device/core.ld check-image
	$(CROSS)gcc $(DEVICE_FLAGS) -T device/core.ld -DPROGRAM=run_$* device/start.S $< $(OUT)/transfer.o -o $@
	./check-image $(CROSS) $@ $(OUT)/$*.su $(OUT)/transfer.su

$(PROGRAM): $(wildcard host/* device/*.h) Makefile
	@mkdir -p $(OUT)
	$(CC) -std=c99 -O2 -D_GNU_SOURCE $(WARNINGS) -DADIT_SDK='"$(EPIPHANY_HOME)"' \
		-isystem $(SDK_HOST)/include host/*.c -L$(SDK_HOST)/lib -Wl,-rpath,$(SDK_HOST)/lib \
		-Wl,--no-as-needed -le-hal -le-loader -lpthread -o $@

install: $(IMAGES) $(PROGRAM)
	install -d $(PREFIX)/lib/adit $(PREFIX)/bin
	install -m 644 $(IMAGES) $(PREFIX)/lib/adit
	install $(PROGRAM) $(PREFIX)/lib/adit
	ln -sf ../lib/adit/adit-parallella $(PREFIX)/bin

.PHONY: all install
.DELETE_ON_ERROR:
.SECONDARY:
