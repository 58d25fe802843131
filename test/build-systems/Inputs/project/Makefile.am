lib_LTLIBRARIES = libstep.la
libstep_la_SOURCES = step.c
# libtool links a C++ library with -nostdlib.
nodist_EXTRA_libstep_la_SOURCES = absent.cpp

bin_PROGRAMS = app
app_SOURCES = main.cpp
app_LDADD = libstep.la
