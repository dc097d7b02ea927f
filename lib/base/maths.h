/* Elementary functions with the same bits on every platform, which the C library's lack.
 * Each is accurate to about one unit in the last place, and follows C on special values. */
#ifndef P2_BASE_MATHS_H
#define P2_BASE_MATHS_H

#include "base/vec2.h"

#define P2_PI 3.14159265358979323846

double p2_sin(double x);
double p2_cos(double x);
double p2_tan(double x);
double p2_asin(double x);
double p2_acos(double x);
double p2_atan(double x);
double p2_atan2(double y, double x);
double p2_exp(double x);
double p2_log(double x);
double p2_pow(double base, double exponent);
double p2_hypot(double x, double y);

p2_rotation p2_rotation_of(double angle);

#endif
