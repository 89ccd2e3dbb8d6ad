// Access, inheritance, statics and templates.
#ifndef MODELS_CLASSES_HPP
#define MODELS_CLASSES_HPP

#include <memory>
#include <string>
#include <vector>

namespace classes {

class Guarded {
public:
    void set(int value) {
        shared_ = value;
        inner_.depth = value + 1;
        state_ = State::open;
        history_.push_back({value + 2});
    }

    bool is(int value) const {
        return shared_ == value && inner_.depth == value + 1 && state_ == State::open && history_.size() == 1 &&
               history_[0].depth == value + 2;
    }

protected:
    int shared_ = 0;

private:
    struct Inner {
        int depth = 0;
    };
    enum class State : char { shut, open };

    Inner inner_;
    State state_ = State::shut;
    std::vector<Inner> history_;
};

class Secretive : private Guarded {
public:
    using Guarded::is;
    using Guarded::set;
};

/// The top of a diamond.
struct Root {
    virtual ~Root() = default;
    virtual int rank() const { return 0; }
    static int twice(int value) { return 2 * value; }

    int id = 0;
};

struct Left : virtual Root {
    int side = 0;
};

struct Right : virtual Root {
    int side = 0;
};

struct Diamond : Left, Right {
    int rank() const override { return 3; }

    int id = 0;
};

struct Part {
    virtual ~Part() = default;

    int serial = 0;
};

struct Front : Part {};
struct Back : Part {};
struct Twice : Front, Back {};

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;

    std::string label;
};

struct Square final : Shape {
    double area() const override { return side * side; }

    double side = 0;
};

/// It has no default constructor.
class Circle final : public Shape {
public:
    explicit Circle(double radius) : radius_(radius) {}

    double area() const override { return 3 * radius_ * radius_; }

private:
    double radius_;
};

struct Drawing {
    std::vector<std::unique_ptr<Shape>> shapes;
    std::vector<Circle> circles;
    Shape* selected = nullptr;
};

/// Nor has this, and no test gives it a factory.
struct Unmakeable {
    explicit Unmakeable(int given) : value(given) {}

    int value;
};

class Counter {
public:
    static int& hidden_total() { return hidden_total_; }

    static constexpr int limit = 12;
    static constexpr double scale = 0.5;
    static inline int total = 0;
    int own = 0;

private:
    static const int hidden_limit_ = 7;
    static inline int hidden_total_ = hidden_limit_;
};

struct Fixed {
    Fixed() : serial(0), bound(first) {}
    Fixed(int number, int& target) : serial(number), bound(target) {}

    const int serial;
    int first = 0;
    int second = 0;
    int& bound;
};

enum class Unit : char { metre, foot };

template <class T, int Count, Unit In = Unit::metre>
struct Readings {
    T values[Count] = {};
};

template <template <class...> class Container, class... Parts>
struct Wrapper {
    Container<Parts...> inside;
    static inline int made = 0;
    static int freed;
};

template <template <class...> class Container, class... Parts>
int Wrapper<Container, Parts...>::freed = 0;

struct Templates {
    Readings<float, 2> near;
    Readings<Readings<std::string, 1>, 2, Unit::foot> far;
    Wrapper<std::vector, int> wrapped;
};

/// A container of a user's own.
template <class T>
class Ring {
public:
    int count() const { return count_; }
    void set_count(int count) { count_ = count; }
    T& operator[](std::size_t index) { return slots_[(first_ + index) % 4]; }
    void rotate() { ++first_; }

private:
    T slots_[4] = {};
    std::size_t first_ = 0;
    int count_ = 0;
};

struct Recorder {
    Ring<double> samples;
};

struct Path : std::vector<int> {
    bool is_closed = false;
};

} // namespace classes

#endif
