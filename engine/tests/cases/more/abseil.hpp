#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

struct Index {
    absl::flat_hash_map<int, double> by_id;
    absl::btree_set<long> ordered;
    absl::InlinedVector<short, 3> few;
};
