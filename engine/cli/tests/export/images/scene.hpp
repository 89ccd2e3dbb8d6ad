// The types of the stored image beside this file.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
    char layer = 0;
};

struct Named {
    virtual ~Named() = default;
    std::string name;
};

struct Square : Named, virtual Shape {
    double area() const override { return side * side; }
    double side = 0;
};

enum class Mood : short { calm, stormy = -2 };

struct Point {
    float x, y;
};

struct Scene {
    bool is_lit;
    unsigned level : 5;
    int tilt : 4;
    Mood mood;
    long frame;
    long long ticks;
    long double scale;
    const char* title;
    int count;
    Point* path; ///< [Length(count)]
    Point* path_end;
    Scene* next;
    Shape* focus;
    std::vector<std::shared_ptr<Shape>> shapes;
    std::map<std::string, std::vector<Point>> marks;
    float* watched;
    std::optional<std::wstring> note;
};
