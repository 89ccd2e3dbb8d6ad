// The dump omits the number in `#pragma pack` and, in newer clangs, the type in `alignas(type)`.
// From the dump alone these may be doubted, but none may be certain and wrong.
#pragma pack(push, 1)
struct One { char c; int i; double d; };
#pragma pack(2)
struct Two { char c; int i; double d; };
#pragma pack(4)
struct Four { char c; int i; double d; };
#pragma pack(pop)
struct Holder { char c; Two two; char d; Four four; };
struct Unaffected { char c; int i; };

struct alignas(32) Wide { char c; };
struct AlignedLikeType { char c; alignas(double) char d; alignas(Wide) char e; };
template <typename T> struct Slot { alignas(T) unsigned char bytes[sizeof(T)]; };
struct Slots { char c; Slot<short> small; Slot<Wide> large; };
