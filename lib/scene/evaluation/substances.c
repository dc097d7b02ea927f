#include "scene/evaluation/substances.h"

#include "base/maths.h"
#include "scene/evaluation/evaluate.h"
#include "scene/evaluation/shapes.h"

/* In the order of `preset_words`, in scene/keys_world.c. */
static const struct {
    p2_substance substance;
    uint32_t color;
} PRESETS[] = {
    {{P2_LIQUID, 1000, .viscosity = 0.001F}, 0x3d8bd9ffU},
    {{P2_LIQUID, 1400, .viscosity = 10}, 0xc9822bffU},
    {{P2_GRANULAR, 1600, .friction_angle = (float)(P2_PI / 180 * 32)}, 0xd8b56affU},
    {{P2_PASTE, 1100, .viscosity = 10, .yield_stress = 200}, 0x7fb84affU},
    {{P2_ELASTIC_SOLID, 1000, .youngs_modulus = 5e4F, .poisson_ratio = 0.3F, .damping = 2},
     0xd9487affU}};

static const float DEFAULT_POISSON_RATIO = 0.3F;

static bool is_one_of(const p2_value *value, const char *const *names) {
    while (*names && strcmp(*names, value->field->name) != 0) {
        names++;
    }
    return *names;
}

static void reject_liquidfun_key(p2_evaluator *self, const p2_value *value) {
    p2_reject(self, value->key_place,
              "'%s' belongs to LiquidFun's particles, which have a 'radius'; in a system with a "
              "'spacing', each group's 'material' says how it behaves",
              value->field->name);
}

void p2_finish_system(p2_evaluator *self, const p2_value *mapping, p2_system_def *def) {
    static const char *const shared[] = {
        "spacing", "sound_speed", "gravity_scale", "radius", "max_count", "destroy_by_age", NULL};
    const p2_value *sound_speed = p2_value_get(mapping, P2_KEY_SOUND_SPEED);
    if (def->spacing == 0) {
        if (sound_speed) {
            p2_reject(self, sound_speed->key_place,
                      "'sound_speed' needs a system with a 'spacing' in place of its 'radius'");
        }
        return;
    }
    def->radius = def->spacing * 2 / 3; /* so the spacing is 0.75 diameters, as in LiquidFun */
    for (size_t i = 0; i < mapping->count; i++) {
        const p2_value *value = &mapping->items[i];
        if (value->field->record == P2_RECORD_SYSTEM && !is_one_of(value, shared)) {
            reject_liquidfun_key(self, value);
        }
    }
}

/* ---- Materials ---- */

static bool has_field(const p2_entry *entry, const p2_field *field) {
    for (size_t i = 0; i < entry->count; i++) {
        if (entry->values[i]->field == field) {
            return true;
        }
    }
    return false;
}

static void check_keys(p2_evaluator *self, const p2_entry *entry, bool is_preset) {
    const char *type = p2_word_for(p2_substance_words, entry->subtype);
    p2_field_cursor cursor = {0};
    for (const p2_field *field = NULL; (field = p2_next_field(&p2_substance_section, &cursor));) {
        if (!is_preset && (field->traits & P2_NO_DEFAULT) && field->key != P2_KEY_POISSON_RATIO &&
            p2_field_applies(field, entry->subtype) && !has_field(entry, field)) {
            p2_reject(self, entry->mapping->place, "a material of the type %s needs '%s'", type,
                      field->name);
        }
    }
    for (size_t i = 0; i < entry->count; i++) {
        if (!p2_field_applies(entry->values[i]->field, entry->subtype)) {
            p2_reject(self, entry->values[i]->key_place,
                      "'%s' does not apply to a material of the type %s",
                      entry->values[i]->field->name, type);
        }
    }
}

static void check_ranges(p2_evaluator *self, const p2_entry *entry, const p2_substance *substance) {
    const p2_value *angle = p2_entry_get(entry, P2_KEY_FRICTION_ANGLE);
    const p2_value *ratio = p2_entry_get(entry, P2_KEY_POISSON_RATIO);
    if (angle && substance->friction_angle >= (float)(P2_PI / 2)) {
        p2_reject(self, angle->place,
                  "'friction_angle' must be below 90deg, and is %g radians; write degrees as in "
                  "30deg",
                  (double)substance->friction_angle);
    }
    if (ratio && substance->poisson_ratio >= 0.5F) {
        p2_reject(self, ratio->place,
                  "'poisson_ratio' must be below 0.5, and is %g; 0.45 is nearly incompressible",
                  (double)substance->poisson_ratio);
    }
}

/* A density stays as it is, as a fixture's does, so stresses scale as squared speeds. */
static p2_substance in_scene_units(p2_substance preset, float meter) {
    preset.viscosity *= meter * meter;
    preset.yield_stress *= meter * meter;
    preset.youngs_modulus *= meter * meter;
    return preset;
}

static void read_material(p2_evaluator *self, const p2_value *material, p2_scene_group *group) {
    p2_substance *substance = &group->def.group.material;
    const p2_value *preset =
        material->kind == P2_VALUE_WORD ? material : p2_value_get(material, P2_KEY_LIKE);
    const p2_value *type = p2_value_get(material, P2_KEY_TYPE);
    if (preset && preset->kind == P2_VALUE_WORD) {
        *substance = in_scene_units(PRESETS[preset->bits].substance,
                                    self->instance->settings.units_per_meter);
        if (!group->metadata.color.given) {
            group->metadata.color = (p2_scene_color){true, PRESETS[preset->bits].color};
            group->def.group.color = group->metadata.color.rgba;
        }
    } else if (type && type->kind == P2_VALUE_WORD) {
        substance->type = (int32_t)type->bits;
        substance->poisson_ratio = substance->type == P2_ELASTIC_SOLID ? DEFAULT_POISSON_RATIO : 0;
    } else {
        return; /* it has been reported */
    }
    p2_entry entry;
    p2_entry_open_as(&entry, material, substance->type);
    check_keys(self, &entry, preset);
    p2_store_fields(self, &entry, P2_RECORD_SUBSTANCE, substance);
    check_ranges(self, &entry, substance);
}

/* ---- Groups ---- */

static bool is_line(int subtype) {
    return subtype == P2_SHAPE_SEGMENT || subtype == P2_SHAPE_CHAIN;
}

static void read_fixed(p2_evaluator *self, const p2_value *fixed, p2_group_def *group) {
    const p2_section *section = fixed->field->section;
    p2_entry entry;
    p2_entry_open(self, &entry, fixed, section);
    p2_entry_check_subtype(self, &entry, section);
    if (is_line(entry.subtype)) {
        p2_reject(self, p2_entry_get(&entry, P2_KEY_SHAPE)->place,
                  "'fixed' needs a shape that has an inside");
    } else if (!p2_read_shape(self, &entry, NULL, &group->fixed)) {
        group->fixed = (p2_shape){0};
    }
    const p2_value *body = p2_entry_get(&entry, P2_KEY_BODY);
    group->fixed_body = P2_NONE;
    if (body) {
        p2_meaning meaning = p2_evaluate_reference(self, body, P2_USE_BODY);
        group->fixed_body = meaning.kind == P2_NONE ? P2_NONE : p2_find_meant(self, &meaning);
        if (group->fixed_body == P2_NONE && meaning.kind != P2_NONE && self->phase != P2_DRY_RUN) {
            p2_reject(self, body->place,
                      "the body to which the particles are fixed does not exist");
        }
    }
}

void p2_read_continuum(p2_evaluator *self, const p2_entry *entry, p2_scene_group *group) {
    static const char *const liquidfun[] = {"flags", "solid", "rigid", "strength", "stride", NULL};
    const p2_value *material = p2_entry_get(entry, P2_KEY_MATERIAL);
    const p2_value *fixed = p2_entry_get(entry, P2_KEY_FIXED);
    if (group->system == P2_NONE || entry->mapping->kind != P2_VALUE_MAPPING) {
        return;
    }
    if (self->instance->systems.items[group->system].def.spacing == 0) {
        if (material || fixed) {
            p2_reject(self, (material ? material : fixed)->key_place,
                      "'%s' needs a system with a 'spacing' in place of its 'radius'",
                      (material ? material : fixed)->field->name);
        }
        return;
    }
    for (size_t i = 0; i < entry->count; i++) {
        if (is_one_of(entry->values[i], liquidfun)) {
            reject_liquidfun_key(self, entry->values[i]);
        }
    }
    if (!material) {
        p2_reject(self, entry->mapping->place,
                  "in a system with a 'spacing', each group and emitter needs a 'material', as in "
                  "material: water");
        return;
    }
    read_material(self, material, group);
    if (group->def.group.material.type == P2_ELASTIC_SOLID &&
        (group->is_emitter || is_line(entry->subtype) || entry->subtype == P2_SUBTYPE_POINTS)) {
        p2_reject(self, material->key_place,
                  "an elastic material must fill a shape that has an inside, so it cannot be "
                  "emitted, or lie on a line or at 'points'");
    }
    if (fixed && fixed->kind == P2_VALUE_MAPPING) {
        read_fixed(self, fixed, &group->def.group);
    }
}
