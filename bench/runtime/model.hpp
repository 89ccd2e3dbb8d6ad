// The types that the runtime's benchmark saves.
#ifndef BENCH_MODEL_HPP
#define BENCH_MODEL_HPP

#include <vector>

struct Samples {
    std::vector<double> values;
};

struct Node {
    int id = 0;
    double weight = 0;
    Node* next = nullptr;
};

#endif
