# The emulator, with the sources that Makefile builds for a board.

# Every fused operation is written out, so that these give the bits that the cores give. A fortified
# longjmp() would refuse to change stacks.
board_options = {
  'c_args': ['-ffp-contract=off', '-fno-strict-aliasing', '-U_FORTIFY_SOURCE'],
  'include_directories': [root, include_directories('emulator')],
  # AddressSanitizer cannot follow the coroutines. The emulator checks the cores' accesses itself.
  'override_options': get_option('b_sanitize') == 'none' ? [] : ['b_sanitize=undefined'],
  'dependencies': cc.find_library('m'),
}

emulated_chip = static_library('adit-emulated-chip', 'emulator/machine.c', kwargs: board_options)

emulated_board = static_library('adit-emulated-board', 'device/agent.c', 'device/master.c',
  'emulator/sdk.c', 'host/adit-parallella.c', 'host/board.c', 'host/layout.c', 'host/line.c',
  link_with: emulated_chip, kwargs: board_options)

board_transfer = files('device/transfer.c')
