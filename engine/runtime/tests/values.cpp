// Members that hold their values themselves come back exactly.
#include "models/values.hpp"
#include "check.hpp"

#include <clocale>
#include <cmath>
#include <sstream>

namespace tests::of_values {
namespace {

using namespace values;

template <class T>
constexpr T least = std::numeric_limits<T>::lowest();
template <class T>
constexpr T most = std::numeric_limits<T>::max();

auto tied(Numbers& it) {
    return std::tie(it.flag, it.letter, it.tiny, it.byte, it.wide, it.unit, it.point, it.small, it.small_count,
                    it.plain, it.count, it.large, it.large_count, it.huge, it.huge_count, it.single, it.twice,
                    it.extended);
}

Numbers extremes() {
    return {true,
            'A',
            least<signed char>,
            most<unsigned char>,
            most<wchar_t>,
            most<char16_t>,
            most<char32_t>,
            least<short>,
            most<unsigned short>,
            least<int>,
            most<unsigned>,
            least<long>,
            most<unsigned long>,
            least<long long>,
            most<unsigned long long>,
            0.1F,
            6378137.0,
            1.0L / 3};
}

TEST(every_arithmetic_type) {
    round_trip<Numbers>([](Numbers& it) { it = extremes(); },
                        [](Numbers& it) {
                            Numbers expected = extremes();
                            CHECK(tied(it) == tied(expected));
                        });
}

TEST(numbers_have_one_spelling) {
    const auto text = [](auto value) { return cxxray::ref(value).text(); };
    CHECK_TEXT(text(6378137.0), "6378137");
    CHECK_TEXT(text(0.0001), "0.0001");
    CHECK_TEXT(text(2.5e-7), "2.5e-07");
    CHECK_TEXT(text(1e16), "10000000000000000");
    CHECK_TEXT(text(1e17), "1e+17");
    CHECK_TEXT(text(5e-324), "5e-324");
    CHECK_TEXT(text(0.1F), "0.1");
    CHECK_TEXT(text(-0.0), "-0");
    CHECK_TEXT(text(-HUGE_VAL), "-inf");
    CHECK_TEXT(text(-std::nan("")), "nan");
    CHECK_TEXT(text(std::nan("0x7a2")), "0g7ff80000000007a2");
    CHECK_TEXT(text(-std::nanf("1")), "0gfff8000020000000");
    CHECK_TEXT(text(1.5L), "0x1.8p+0");
    CHECK_TEXT(text('A'), "65");
    CHECK_TEXT(text(std::string("\"\\\r\x01\xff\xc3\xa9")), "\"\\\"\\\\\\r\\x01\\xff\xc3\xa9\"");
}

TEST(the_locale_changes_nothing) {
    struct Commas : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\1"; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Commas));
    cxxray::Manager manager;
    restore(manager, "double x[11] ;\nx[10] = 1234.5 ;");
    CHECK_HAS(written(manager), "x[10] = 1234.5 ;");
    std::locale::global(before);
}

constexpr std::string_view awkward_text("\"quoted\" \\n \0 \xff"
                                        "fffff12 \xc3\xa9 ; // \r\n",
                                        31);

TEST(enums_arrays_strings_and_nested_records) {
    round_trip<Plain>(
        [](Plain& it) {
            it.colour = blue;
            it.unlisted = static_cast<Colour>(-77);
            it.mask = Mask::top;
            it.level = Plain::high;
            it.grid[1][2] = 12;
            it.tag[7] = '\xfe';
            it.text = awkward_text;
            it.lines[1] = "\x01\x7f\t/";
            it.nested[1].x = -0.0;
            it.port = 80;
        },
        [](Plain& it) {
            CHECK(it.colour == blue && it.unlisted == static_cast<Colour>(-77));
            CHECK(it.mask == Mask::top && it.level == Plain::high);
            CHECK(it.grid[1][2] == 12 && it.tag[7] == '\xfe' && it.port == 80);
            CHECK(it.text == awkward_text && it.lines[1] == "\x01\x7f\t/" && std::signbit(it.nested[1].x));
        });
}

TEST(public_bit_fields) {
    round_trip<Bits>([](Bits& it) { it = {1, -16, blue, true, most<std::uint64_t>}; },
                     [](Bits& it) {
                         CHECK(it.ready == 1 && it.offset == -16 && it.colour == blue && it.is_on);
                         CHECK(it.wide == most<std::uint64_t>);
                     });
    cxxray::Manager manager;
    manager.create<Bits>("bits");
    CHECK_HAS(refusal(manager, "bits.offset = 16 ;"), "'16' is out of range for int : 5");
}

#ifdef _WIN32
TEST(private_bit_fields_are_refused_where_their_place_is_not_certain) {
    cxxray::Manager manager;
    manager.create<PrivateBits>("b");
    std::ostringstream file;
    CHECK_HAS(manager.write(file).message(), "b.first_: the place of a private bit-field is not certain");
}
#else
TEST(private_bit_fields) {
    round_trip<PrivateBits>([](PrivateBits& it) { it.set(5, -64, 0xabcde, 0xf123456789); },
                            [](PrivateBits& it) { CHECK(it.is(5, -64, 0xabcde, 0xf123456789)); });
    cxxray::Manager manager;
    const auto& bits = manager.create<PrivateBits>("b");
    restore(manager, "b.first_ = 1 ; b.second_ = -2 ; b.third_ = 3 ; b.fourth_ = 4 ;");
    CHECK(bits.is(1, -2, 3, 4));
}

TEST(a_private_bit_field_after_a_base) {
    round_trip<BitsAfterBase>([](BitsAfterBase& it) { it.set(5); }, [](BitsAfterBase& it) { CHECK(it.flags() == 5); });
}
#endif

TEST(packed_members) {
    round_trip<Packed>([](Packed& it) { it = {'a', 0.1, -7}; },
                       [](Packed& it) { CHECK(it.first == 'a' && it.second == 0.1 && it.third == -7); });
}

TEST(plain_unions_are_bytes) {
    round_trip<Unions>(
        [](Unions& it) {
            it.word.bits = 0x7fc12345;
            it.whole = 0x1234;
        },
        [](Unions& it) { CHECK(it.word.bits == 0x7fc12345 && it.whole == 0x1234); });
}

TEST(a_tag_selects_a_member_of_an_anonymous_union) {
    static constexpr const char* text = "too long for the buffer inside a string";
    round_trip<Tagged>([](Tagged& it) { it.set_text(text); },
                       [](Tagged& it) { CHECK(it.holds == HOLDS_TEXT && it.text == text); });
    cxxray::Manager manager;
    auto& tagged = manager.create<Tagged>("tagged");
    tagged.set_text(text);
    CHECK_HAS(refusal(manager, "tagged.number = 3 ;"), "the tag does not select");
    restore(manager, "tagged.number = 3 ;\ntagged.holds = HOLDS_NUMBER ;");
    CHECK(tagged.holds == HOLDS_NUMBER && tagged.number == 3);
}

TEST(a_tag_selects_a_member_of_a_named_union) {
    round_trip<Chooser>(
        [](Chooser& it) {
            it.which = 1;
            it.choice.address = &it.target;
        },
        [](Chooser& it) { CHECK(it.which == 1 && it.choice.address == &it.target); });
}

TEST(comments_and_the_side_file_annotate) {
    Annotated object;
    const auto of = [&](std::string_view member) { return cxxray::ref(object)[member].annotations(); };
    CHECK(of("height").units == "m" && of("height").description == "Above the ground");
    CHECK(of("speed").units == "m/s" && of("speed").description == "How fast");
    CHECK(of("elapsed").units == "s" && of("elapsed").io.save && !of("elapsed").io.restore && !of("elapsed").io.set);
    CHECK(of("scratch").io.get && of("scratch").io.set && !of("scratch").io.save && !of("scratch").io.restore);
    CHECK(of("input").units == "kg" && !of("input").io.save && of("input").io.restore);
    CHECK(of("ratio").units == "--" && of("thrust").units == "kg*m/s2" && of("thrust").io.restore);
    CHECK(of("heat").units == "K" && of("heat").io.set && !of("heat").io.restore);
    CHECK(of("prose").units == "1" && of("prose").description == "The number of things");
    CHECK(of("secret").is_hidden && of("secret").is_read_only && of("secret").description == "Keep out");
    CHECK(of("from_side_file").units == "km");
    CHECK(!cxxray::type_of<Annotated>().find_field("handle"));
}

TEST(io_rules_decide_what_is_written_restored_and_cleared) {
    cxxray::Manager manager;
    Annotated object;
    object.elapsed = object.scratch = object.height = 2;
    manager.add("a", object);
    const std::string text = written(manager);
    CHECK_HAS(text, "// OUTPUT-ONLY: a.elapsed = 2 ;\n");
    CHECK(text.find("scratch") == std::string::npos && text.find("input") == std::string::npos);
    CHECK_HAS(refusal(manager, "a.elapsed = 1 ;"), "io rule");
    restore(manager, "clear_all_vars();\na.input = 4 ;");
    CHECK(object.input == 4 && object.height == 0 && object.elapsed == 2 && object.scratch == 2);
    CHECK_THROWS(manager.ref("a.secret").set(1), "read-only");
}

TEST(units_convert) {
    cxxray::Manager manager;
    const auto& object = manager.create<Annotated>("a");
    restore(manager, "a.height {ft} = 1; a.speed {km/h} = 36; a.ratio {ft} = 3; a.thrust {kN} = 2; a.input {--} = 5;");
    CHECK(object.height == 0.3048 && std::abs(object.speed - 10) < 1e-14);
    CHECK(object.ratio == 3 && object.thrust == 2000 && object.input == 5);
    CHECK_HAS(refusal(manager, "a.height {kg} = 1;"), "'kg' cannot be converted");
    CHECK_HAS(refusal(manager, "a.height {cubit} = 1;"), "the units 'cubit' are unknown");
}

} // namespace
} // namespace tests::of_values
