// The source of every-1.cxxray. Its dumps were for x86_64-pc-windows-msvc, with the members named
// `edited_...` given other types, to stand for what other targets and damaged dumps hold.
#pragma once
namespace std {
inline namespace v1 {
template <class T> struct allocator {};
template <class T, class A = allocator<T>> class vector { T *first, *last, *end; };
template <class... T> class variant { long long room; char index; };
}
}
typedef decltype(sizeof 0) size_t;
namespace {
struct Hidden { int i; };
}
namespace kept {
/// Every built-in type.
struct Builtins {
    void* v; decltype(nullptr) null; bool b; char c; signed char sc; unsigned char uc; wchar_t w;
    char8_t c8; char16_t c16; char32_t c32; short s; unsigned short us; int i; unsigned u; long l;
    unsigned long ul; long long ll; unsigned long long ull; __int128 big; unsigned __int128 ubig;
    _BitInt(9) odd; unsigned _BitInt(70) wide; __fp16 half; _Float16 f16; __bf16 bf; float f; double d;
    long double ld; int edited_quad;
};
enum class Mode : unsigned long long { off, /** All on. */ full = ~0ull };
typedef enum { below = -5, above } Sign;
enum __attribute__((mode(QI))) Tiny { tiny };
typedef struct { int x, y; } Point;
typedef int Lanes __attribute__((vector_size(16), aligned(8)));
union Either { int i; float f; };
class Base {
public:
    Base(int, int = 2);
    Base(const Base&) = delete;
    virtual ~Base() = default;
    /// How large it is.
    virtual double area() const = 0;
    virtual void take(const volatile int&, int&&, ...) volatile && noexcept;
    virtual void give() &;
    static int count() { return 0; }
protected:
    mutable int cache;
    /// Shared by all.
    alignas(8) static inline long double scale = 1.25L;
private:
    static thread_local int depth;
};
struct Empty {};
struct Derived final : virtual Base, protected Empty, private Point { double area() const override; };
struct Shapes {
    const volatile int qualified; int* __ptr32 near; int& lvalue; int&& rvalue; int Point::*member;
    void (Base::*method)() &; int (*callback)(int); Lanes lanes; _Complex float complex; _Atomic(int) atomic;
    int bits : 3, : 0; Sign sign; Mode mode; Either either; int grid[2][3]; int rest[];
};
inline int global;
template <class T, int N, auto A, template <class> class W, int* P, int* Q, class D = void> struct Args { T t[N]; };
template <class T> struct Wrap { T t; };
template <Point P> struct At { int i; };
struct Uses { Args<char, 2, 5, Wrap, nullptr, &global> args; At<Point{1, 2}> at; Wrap<struct Declared*> wrapped; };
inline Uses copy(const Uses& uses) { return uses; }
inline auto make() { struct Local { int i; }; return [] { return Local{}; }; }
struct Made { decltype(make()) closure; };
int runtime();
struct Pair { Pair(int a, int b) : a(a), b(b) {} int a, b; };
struct Initial {
    Initial() : number(7) { point.x = 3; list[1] = 4; runtime(); }
    int number; double real = -0.0; long double precise = 0.1L; char text[4] = "a\xff"; int* null = nullptr;
    Point point{}; int list[3] = {1, 2}; Pair pair = Pair(1, 2); int later = runtime(); Empty empty = Empty(); int zero{};
    __int128 huge = -((__int128)1 << 100);
};
struct __attribute__((packed, ms_struct, deprecated)) Packed { char c; int i; };
struct __attribute__((unavailable)) Gone {};
struct __declspec(empty_bases) Slim : Empty { [[msvc::no_unique_address]] Empty none; };
struct __single_inheritance Single {};
struct Early;
struct Eager { int Early::*early; };
static_assert(sizeof(Eager) > 0);
struct Early {};
struct Aligned { alignas(32) char a; char b __attribute__((aligned)); alignas(double) char c; };
#pragma pack(push, 2)
struct Wire { char c; int i; };
#pragma pack(pop)
#pragma vtordisp(push, 2)
struct Displaced : virtual Base {};
#pragma vtordisp(pop)
namespace left { struct Twin {}; }
namespace right { struct Twin {}; }
using namespace left;
using namespace right;
struct Unclear { int edited_missing; int edited_ambiguous; int edited_expression; int edited_unsupported; };
struct Knot { struct { int edited_tangled; }; };

struct Part { int id; };
struct Cart {
    double mass; ///< What it weighs.
    long double precise = 2.5L;
    std::vector<int> loads;
    std::variant<int, double> choice;
    int* first = nullptr;
    Part* part = nullptr;
    Point place;
};
}
