// Members that hold their values themselves.
#ifndef MODELS_VALUES_HPP
#define MODELS_VALUES_HPP

#include <cstdint>
#include <new>
#include <string>

namespace values {

struct Numbers {
    bool flag;
    char letter;
    signed char tiny;
    unsigned char byte;
    wchar_t wide;
    char16_t unit;
    char32_t point;
    short small;
    unsigned short small_count;
    int plain;
    unsigned count;
    long large;
    unsigned long large_count;
    long long huge;
    unsigned long long huge_count;
    float single;
    double twice;
    long double extended;
};

enum Colour : std::int8_t { red = 0, green = 5, blue = -3 };
enum class Mask : std::uint64_t { none = 0, top = 1ULL << 63U };

struct Plain {
    Colour colour;
    Colour unlisted;
    Mask mask;
    enum : std::uint8_t { low, high } level;
    int grid[2][3];
    char tag[8];
    std::string text;
    std::string lines[2];
    struct {
        double x;
    } nested[2];
    volatile int port;
};

struct Bits {
    unsigned ready : 1;
    int offset : 5;
    unsigned : 0;
    Colour colour : 4;
    bool is_on : 1;
    std::uint64_t wide : 64;
};

class PrivateBits {
public:
    void set(unsigned first, int second, unsigned third, std::uint64_t fourth) {
        first_ = first;
        second_ = second;
        third_ = third;
        fourth_ = fourth;
    }

    bool is(unsigned first, int second, unsigned third, std::uint64_t fourth) const {
        return first_ == first && second_ == second && third_ == third && fourth_ == fourth && between_ == 'x';
    }

private:
    unsigned first_ : 3;
    char between_ = 'x';
    int second_ : 7;
    unsigned : 2;
    unsigned third_ : 20;
    std::uint64_t fourth_ : 40;
};

/// Whether its tail padding is reused depends on the compiler and the standard.
struct Padded {
    Padded() = default;

    int wide;
    char narrow;
};

class BitsAfterBase : public Padded {
public:
    void set(unsigned char flags) { flags_ = flags; }
    unsigned flags() const { return flags_; }

private:
    unsigned char flags_ : 3;
};

struct [[gnu::packed]] Packed {
    char first;
    double second;
    std::int32_t third;
};

union Word {
    float real;
    std::uint32_t bits;
};

struct Unions {
    Word word;
    union {
        std::uint16_t whole;
        std::uint8_t halves[2];
    };
};

enum Holds : std::uint8_t { HOLDS_NUMBER, HOLDS_TEXT, HOLDS_NOTHING };

struct Tagged {
    Tagged() : number(0) {}
    Tagged(const Tagged&) = delete;
    Tagged& operator=(const Tagged&) = delete;

    ~Tagged() {
        if (holds == HOLDS_TEXT) {
            text.~basic_string();
        }
    }

    void set_text(const char* value) {
        new (&text) std::string(value);
        holds = HOLDS_TEXT;
    }

    union {
        int number; ///< [Tag(holds)]
        std::string text;
    };
    Holds holds = HOLDS_NUMBER;
};

union Choice {
    double real;
    const double* address;
};

struct Chooser {
    int which = 0;
    Choice choice = {}; ///< [Tag(which)]
    double target = 0;
};

struct Annotated {
    double height = 0;  ///< (m) Above the ground
    double speed = 0;   // trick_units(m/s) How fast
    double elapsed = 0; /* *o (s) Output only */
    void* handle = {};  // ** Ignored
    double scratch = 0; // trick_chkpnt_io(**) (--) Visible but not saved
    double input = 0;   /*!< *i (kg) Input only */
    double ratio = 0;   /**< (--) Never converted */
    double thrust = 0;  // @trick_units{kg*m/s2} @trick_io{io} In an old spelling
    double heat = 0;    // cio(o) trick_units(K)
    int prose = 0;      // The number of things
    int secret = 0;     // [Hidden] [ReadOnly] [Description("Keep out")]
    double from_side_file = 0;
};

} // namespace values

#endif
