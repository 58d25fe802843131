AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_PROG_CXX
LT_INIT([disable-static dlopen])
AC_RUN_IFELSE([AC_LANG_SOURCE([[#include "probe.c"]])], [], [AC_MSG_ERROR([the probe failed])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
