// The source of version-1.cxxray, which was saved with --short-enums.
namespace kept {
enum Mode { idle, busy = 7 };
template <class T, int N> struct Row { T cells[N]; };
using Id = unsigned long;
struct Base { virtual void step(double seconds) = 0; };
#pragma pack(push, 2)
struct Packed { char c; double d; };
#pragma pack(pop)
/// A record with most of what a model holds.
struct Sample : virtual Base {
    Sample() : id(3) {}
    void step(double seconds) override;
    static int count;
    Mode mode = busy; ///< What it does.
    Id id;
    unsigned flags : 3;
    union { int i; float f; };
    Row<short, 3> row = {{1, 2, 3}};
    alignas(void*) const char* name = "sample";
    Packed packed;
};
static_assert(sizeof(Sample) == 64);
} // namespace kept
