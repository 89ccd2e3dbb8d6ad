// Runs of numbers and strings, which move between memory and a binary file with no look at their types.
#ifndef CXXRAY_SRC_BINARY_RUNS_HPP
#define CXXRAY_SRC_BINARY_RUNS_HPP

#include "../evolve/pairing.hpp"

namespace cxxray::detail {

struct Run {
    struct Piece {
        enum class Form : std::uint8_t { bytes, number, flags, string };

        Form form = Form::bytes;
        std::size_t offset = 0;
        std::size_t size = 0;
    };

    std::vector<Piece> pieces;
    /// If it is some of a record's fields, their indices.
    std::vector<std::uint32_t> fields;
    /// The members inside them that the file does not have.
    std::vector<const Member*> not_given;

    /// Appends a value that lies at an offset, as a file has it or else as the program would write it. If that
    /// takes more than copying, it returns false and changes nothing.
    bool add(const Type& type, std::size_t offset, Pairings* pairings = nullptr, Pairing* pairing = nullptr);
    /// The same for a field of a record.
    bool add_field(const Type& record, std::size_t index, std::size_t offset, Pairings* pairings = nullptr,
                   Pairing* pairing = nullptr);

    /// Whether values that lie so far apart in memory are the very bytes of a file.
    bool is_block(std::size_t stride) const {
        return pieces.size() == 1 && pieces[0].form == Piece::Form::bytes && pieces[0].size == stride;
    }
    void pack(std::string& bytes, const void* value) const;
    /// The size of so many at the start of `bytes`. Throws Malformed if they are not all there.
    std::size_t measure(std::string_view bytes, std::size_t count) const;
    /// Takes what has been measured, and returns its end.
    const char* unpack(const char* bytes, void* first, std::size_t count = 1, std::size_t stride = 0) const;

private:
    bool add_parts(const Type& type, std::size_t offset, Pairings* pairings, Pairing* pairing);
    bool add_elements(const Type& type, std::size_t offset, Pairings* pairings, Pairing* pairing);
    bool add_fields(const Type& record, std::size_t offset, Pairings* pairings, Pairing* pairing);
    void add_piece(Piece piece);
};

} // namespace cxxray::detail

#endif
