AC_INIT([phys2d], [1.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AC_CONFIG_SRCDIR([lib/base/error.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability -Wno-syntax])
AM_SILENT_RULES([yes])

dnl P2_OPTIONAL_LIBRARY(name, SYMBOL) turns $have_name into a macro and a conditional.
AC_DEFUN([P2_OPTIONAL_LIBRARY], [
    AS_IF([test "$have_$1" = yes], [AC_DEFINE([$2])],
          [test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 was given, but $1 is missing])])
    AM_CONDITIONAL([$2], [test "$have_$1" = yes])])

dnl Line tables are enough for a backtrace; full debug information doubles the time to compile.
: ${CFLAGS="-O2 -g1"}
AC_PROG_CC
AC_SUBST([ARFLAGS], [cr])
AM_PROG_AR
LT_INIT
AC_CANONICAL_HOST
AC_SYS_LARGEFILE

AC_MSG_CHECKING([for strict IEEE arithmetic])
AS_CASE([" $CC $CPPFLAGS $CFLAGS $LDFLAGS "],
        [*-ffast-math*|*-Ofast*|*-funsafe-math*|*-fassociative-math*|*-freciprocal-math*|\
         *-fno-signed-zeros*|*-fno-honor-*|*-ffp-model=fast*|*-fsingle-precision-constant*],
        [strict_arithmetic=no],
        [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include "$srcdir/lib/base/vec2.h"]])],
                           [strict_arithmetic=yes], [strict_arithmetic=no])])
AC_MSG_RESULT([$strict_arithmetic])
AS_IF([test "$strict_arithmetic" = no], [AC_MSG_ERROR(
[results would differ between machines: drop -ffast-math and its parts,
and on 32-bit x86 replace x87 arithmetic with CFLAGS="-O2 -msse2 -mfpmath=sse"])])

dnl GCC's vectoriser fuses a rotation's multiplies and adds in spite of -ffp-contract=off, and on
dnl s390x its -std=c11 computes floats as doubles.
no_vectoriser="-fno-tree-loop-vectorize -fno-tree-slp-vectorize"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if !defined __GNUC__ || defined __clang__
#error not GCC
#endif]])],
    [AS_CASE([$host_cpu],
             [x86_64], [STRICT_CFLAGS="-mno-fma -mno-fma4 -mno-avx512f"],
             [s390*], [STRICT_CFLAGS="$no_vectoriser -fexcess-precision=fast"],
             [STRICT_CFLAGS=$no_vectoriser])])
AC_SUBST([STRICT_CFLAGS])

PKG_CHECK_MODULES([YAML], [yaml-0.1])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are needed])])
AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_MSG_ERROR([iconv is needed])])

AC_ARG_WITH([cairo], [AS_HELP_STRING([--without-cairo], [render no PNG, SVG, GIF or MP4])])
have_cairo=no
AS_IF([test "$with_cairo" != no], [PKG_CHECK_MODULES([CAIRO], [cairo], [have_cairo=yes], [:])])
P2_OPTIONAL_LIBRARY([cairo], [HAVE_CAIRO])

AC_ARG_WITH([gif], [AS_HELP_STRING([--without-gif], [render no GIF])])
have_gif=no
AS_IF([test "$with_gif" != no && test "$have_cairo" = yes],
      [AC_CHECK_HEADER([gif_lib.h], [AC_CHECK_LIB([gif], [EGifOpen], [have_gif=yes GIF_LIBS=-lgif])])])
AC_SUBST([GIF_LIBS])
P2_OPTIONAL_LIBRARY([gif], [HAVE_GIF])

AC_ARG_WITH([isal], [AS_HELP_STRING([--without-isal], [compress logs with zlib, which is slower])])
have_isal=no
AS_IF([test "$with_isal" != no], [PKG_CHECK_MODULES([ISAL], [libisal], [have_isal=yes], [:])])
P2_OPTIONAL_LIBRARY([isal], [HAVE_ISAL])

AC_ARG_VAR([PYTEST], [pytest, for the tests of the programs])
AC_PATH_PROGS([PYTEST], [pytest-3 pytest])
AM_CONDITIONAL([HAVE_PYTEST], [test -n "$PYTEST"])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

AC_ARG_ENABLE([assertions],
              [AS_HELP_STRING([--enable-assertions], [check the library's invariants as it runs])])
AS_IF([test "$enable_assertions" != yes], [AC_DEFINE([NDEBUG])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -Wundef"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile phys2d.pc:src/library/phys2d.pc.in])
AC_OUTPUT

AC_MSG_NOTICE([PNG, SVG and MP4 (cairo): $have_cairo; GIF (giflib): $have_gif])
AC_MSG_NOTICE([fast compression of logs (ISA-L): $have_isal])
AC_MSG_NOTICE([unit tests (cmocka): $have_cmocka; tests of the programs: ${PYTEST:-no}])
