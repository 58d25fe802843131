project('app', 'c', 'cpp')

assert(meson.get_compiler('c').run(files('probe.c')).returncode() == 0)
executable('app', 'main.cpp', link_with: shared_library('step', 'step.c'))
