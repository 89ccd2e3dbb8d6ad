// The types that the runtime's benchmark saves.
#ifndef BENCH_MODEL_HPP
#define BENCH_MODEL_HPP

#include <string>
#include <unordered_map>
#include <vector>

struct Samples {
    std::vector<double> values;
};

struct Node {
    int id = 0;
    double weight = 0;
    Node* next = nullptr;
};

struct Entity {
    Entity* target = nullptr;
    std::string name;
    double x = 0;
    double y = 0;
    float health = 0;
    int id = 0;
};

struct World {
    std::vector<Entity*> entities;
};

struct Particle {
    double x = 0;
    double y = 0;
    double z = 0;
    float mass = 0;
    int id = 0;
};

struct Cloud {
    std::vector<Particle> particles;
};

struct Table {
    std::unordered_map<int, int> entries;
};

#endif
