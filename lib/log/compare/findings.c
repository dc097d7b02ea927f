#include "log/compare/findings.h"

bool p2_shortlist_admits(const p2_shortlist *list, double error) {
    return list->count < P2_SHORTLIST_LENGTH || error > list->items[list->count - 1].error;
}

void p2_shortlist_add(p2_shortlist *list, const p2_finding *finding, bool one_each) {
    size_t place = 0; /* of the item that the finding replaces */
    while (place < list->count && !(one_each && list->items[place].key == finding->key)) {
        place++;
    }
    if (place == list->count && place < P2_SHORTLIST_LENGTH) {
        list->count++;
    } else {
        place -= place == P2_SHORTLIST_LENGTH;
        if (finding->error <= list->items[place].error) {
            return;
        }
    }
    for (; place > 0 && list->items[place - 1].error < finding->error; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = *finding;
}

void p2_findings_add_growth(p2_findings *findings, p2_growth_point point) {
    p2_growth_point *growth = findings->growth;
    size_t count = findings->growth_count;
    if (count == 0 && (findings->count == 0 || point.position + point.velocity == 0)) {
        return;
    }
    /* The last point stays only if it is twice as far from the first as the one before it. */
    bool replaces = count > 2 && (growth[count - 1].frame - growth[0].frame) / 2 <
                                     growth[count - 2].frame - growth[0].frame;
    findings->growth_count += !replaces;
    growth[findings->growth_count - 1] = point;
}
