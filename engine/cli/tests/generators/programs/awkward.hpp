// Definitions whose ends are hard to find.
#pragma once
#define BEGIN_NAMESPACE(name) namespace name {
#define CLOSE }

BEGIN_NAMESPACE(odd)
struct [[nodiscard]] alignas(8) Plain final {
    const char* text = "}; \" }"; // };
    const char* raw = R"tag(} )" };
    )tag";
    char brace = '}', quote = '\'';
    int million = 1'000'000; /* } */
#if 0
    } don't
#endif
#ifdef NEVER
    void act(int) {
#else
    void act() {
#endif
    }
};

class Outer { int hidden = 0; public: struct Inner { int x; }; enum class Mode : char { on }; int get() { return hidden; } };

template <class T, int N = (1 > 2)>
struct Box { T value; };

typedef struct { Box<int> a; Box<char> b; } Unnamed, *UnnamedPointer;

#ifndef NEVER
struct Either : Box<decltype(int{})> {
#else
struct Either {
#endif
};

inline struct Declared { int z; } declared = {1};
CLOSE
constexpr int last_line = __LINE__;
