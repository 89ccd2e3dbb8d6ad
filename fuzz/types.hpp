// What a fuzzed type string may name. It is kept small, since each input resolves all of it again.
namespace outer {
inline namespace v1 {
enum class Mode : short { idle, busy };
template <class T, int N = 2, Mode M = Mode::idle> struct Box { T items[N]; using Item = T; };
template <class... Ts> struct Pack {};
}
struct Base { struct { int x; } unnamed; };
using Alias = Box<const Base*>;
}
struct Holder {
    outer::Alias::Item item;
    outer::Pack<int (outer::Base::*)(long&&, ...) const noexcept, decltype(nullptr)> pack;
    _Atomic(unsigned __int128) atomic;
    float __attribute__((vector_size(16))) vector;
    char replaced[7777];
};
