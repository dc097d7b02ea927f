/* How many processors this process may use. */
#ifndef P2_BASE_PROCESSORS_H
#define P2_BASE_PROCESSORS_H

/* By its affinity and its control groups' quotas. */
int p2_processor_count(void);

/* The tightest processor quota, rounded up, of the groups that `membership_path` lists and those
 * above them, in the hierarchies (version 1 or 2) under `mount`. INT_MAX if there is none. */
int p2_cgroup_processors(const char *membership_path, const char *mount);

#endif
