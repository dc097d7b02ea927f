/* What a continuum's particles are made of, in physical units. A scene calls it their `material`.
 */
#ifndef P2_MODEL_SUBSTANCE_H
#define P2_MODEL_SUBSTANCE_H

#include "base/record.h"

typedef enum p2_substance_type {
    P2_NO_SUBSTANCE, /* of LiquidFun's particles */
    P2_LIQUID,
    P2_GRANULAR,
    P2_PASTE,
    P2_ELASTIC_SOLID
} p2_substance_type;

/* A field that the type does not take is 0. */
#define P2_SUBSTANCE_FIELDS(FIELD, MEMBER, RECORD)                                                 \
    MEMBER(int32_t, type, P2_NO_SUBSTANCE)                                                         \
    FIELD(float, density, 0, .traits = P2_POSITIVE | P2_NO_DEFAULT, .help = "In kg/m^3.")          \
    FIELD(float, viscosity, 0, .traits = P2_NOT_NEGATIVE,                                          \
          .subtypes = 1 << P2_LIQUID | 1 << P2_PASTE, .help = "In Pa s.")                          \
    FIELD(float, surface_tension, 0, .traits = P2_NOT_NEGATIVE, .subtypes = 1 << P2_LIQUID,        \
          .help = "In N/m.")                                                                       \
    FIELD(float, friction_angle, 0, .key = P2_KEY_FRICTION_ANGLE,                                  \
          .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT, .subtypes = 1 << P2_GRANULAR,                 \
          .help = "The steepest slope that a heap keeps; over 45deg acts as that.")                \
    FIELD(float, cohesion, 0, .traits = P2_NOT_NEGATIVE, .subtypes = 1 << P2_GRANULAR,             \
          .help = "The shear stress that it bears without pressure, in Pa.")                       \
    FIELD(float, yield_stress, 0, .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT,                       \
          .subtypes = 1 << P2_PASTE,                                                               \
          .help = "The shear stress at which it starts to flow, in Pa.")                           \
    FIELD(float, youngs_modulus, 0, .traits = P2_POSITIVE | P2_NO_DEFAULT,                         \
          .subtypes = 1 << P2_ELASTIC_SOLID, .help = "In Pa.")                                     \
    FIELD(float, poisson_ratio, 0, .key = P2_KEY_POISSON_RATIO,                                    \
          .traits = P2_NOT_NEGATIVE | P2_NO_DEFAULT, .subtypes = 1 << P2_ELASTIC_SOLID,            \
          .help = "Below 0.5.")                                                                    \
    FIELD(float, damping, 0, .traits = P2_NOT_NEGATIVE, .subtypes = 1 << P2_ELASTIC_SOLID,         \
          .help = "Slows the motion that deforms it, in 1/s.")
typedef struct p2_substance {
    P2_MEMBERS(P2_SUBSTANCE_FIELDS)
} p2_substance;
P2_RECORD_FUNCTIONS(p2_substance, p2_no_substance, P2_SUBSTANCE_FIELDS)

#endif
