#define SQUARE(x) ((x) * (x))
int scale(int n);

namespace sim {
inline namespace v1 {
struct Wheel { float radius; };
}

/// A thing with \b wheels.
class Cart {
public:
    Cart() : count(4) {}
    int drive(int distance);
    int wheels() const { return count; }
    Wheel front;

private:
    int count;
    double forgotten;
};

template <class T> struct Box {
    T value;
    T get() const { return value; }
};

inline int Cart::drive(int distance) {
    int table[4] = {1, 2};
    Box<int> box{SQUARE(distance)};
again:
    for (;;) {
        if (distance-- > 0) goto again;
        break;
    }
    const char* text = "a \"quoted\" {brace} & <tag>;\n";
    auto add = [&](int more) { return more + table[0] + text[0]; };
    return scale(add(box.get())) + (short)front.radius;
}
}  // namespace sim

int scale(int n) { return n * 2; }
