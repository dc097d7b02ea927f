/* Islands are union-find sets of slots. Each bundle first points its bodies at roots of its own.
 * The border then unites only those roots, and points them at the final ones. */
#include "rigid/solver/clusters.h"

#include "rigid/union_find.h"

#include <string.h>

/* It starts from their parents, so the border leaves alone the bodies that are no roots. */
static void unite(int32_t *parents, p2_link link) {
    p2_forest_unite(p2_forest_of(parents), parents[link.slot_a], parents[link.slot_b]);
}

static void unite_within_bundle(void *context, size_t index, int worker) {
    (void)worker;
    const p2_layout *layout = context;
    const p2_bundle *bundle = &layout->bundles.items[index];
    const p2_link_array *links = &bundle->constraints.contacts.links;
    int32_t *parents = layout->clusters.parents.items;
    size_t end = p2_end_of_bodies(layout, bundle);
    for (size_t slot = bundle->first_slot; slot < end; slot++) {
        parents[slot] = (int32_t)slot;
    }
    for (size_t i = 0; i < links->count; i++) {
        if (links->items[i].slot_b != bundle->constraints.idle_slot) {
            unite(parents, links->items[i]);
        }
    }
    for (size_t slot = bundle->first_slot; slot < end; slot++) {
        parents[slot] = parents[parents[slot]];
    }
    layout->clusters.all.items[index] = (p2_cluster){{(int32_t)index}, 1};
}

/* False if the cluster is full. */
static bool add_source(p2_cluster *cluster, int32_t bundle) {
    size_t place = cluster->source_count;
    while (cluster->sources[place - 1] > bundle) {
        place--;
    }
    if (cluster->sources[place - 1] == bundle) {
        return true;
    }
    if (cluster->source_count == P2_MAX_CLUSTER_SOURCES) {
        return false;
    }
    memmove(cluster->sources + place + 1, cluster->sources + place,
            (cluster->source_count++ - place) * sizeof *cluster->sources);
    cluster->sources[place] = bundle;
    return true;
}

/* For a body on the border, once all is united. */
static bool join_cluster(p2_layout *layout, int32_t slot) {
    int32_t *parents = layout->clusters.parents.items;
    int32_t bundle_size = (int32_t)layout->bundle_size;
    int32_t root = p2_forest_root(p2_forest_of(parents), parents[slot]);
    parents[parents[slot]] = root;
    parents[slot] = root;
    return add_source(&layout->clusters.all.items[root / bundle_size], slot / bundle_size);
}

p2_clustering p2_clusters_find(p2_layout *layout) {
    p2_clusters *clusters = &layout->clusters;
    if (!p2_array_resize(&clusters->parents, layout->slots->count) ||
        !p2_array_resize(&clusters->all, layout->bundle_count)) {
        return P2_CLUSTERS_LACK_MEMORY;
    }
    p2_pool_run(layout->pool, layout->bundle_count, unite_within_bundle, layout);
    p2_profile_mark(layout->profile, "solve", true);
    P2_EACH_BUNDLE (layout, bundle) {
        for (size_t i = 0; i < bundle->border_links.count; i++) {
            unite(clusters->parents.items, bundle->border_links.items[i]);
        }
    }
    P2_EACH_BUNDLE (layout, bundle) {
        for (size_t i = 0; i < bundle->border_links.count; i++) {
            p2_link link = bundle->border_links.items[i];
            if (!join_cluster(layout, link.slot_a) || !join_cluster(layout, link.slot_b)) {
                return P2_CLUSTERS_TOO_LARGE;
            }
        }
    }
    return P2_CLUSTERS_FOUND;
}
