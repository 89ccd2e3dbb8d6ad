// What the writers of the text formats share.
#ifndef CXXRAY_SRC_TEXT_WRITER_HPP
#define CXXRAY_SRC_TEXT_WRITER_HPP

#include "../../agent.hpp"
#include "../memory/survey.hpp"

namespace cxxray::detail {

class Writer {
public:
    Writer(const Snapshot& snapshot, std::ostream& stream)
        : snapshot_(&snapshot), survey_(snapshot.survey_), stream_(&stream) {}
    virtual ~Writer() = default;

    /// An error gets the path of the value that was being written.
    void write();

protected:
    virtual void write_objects() = 0;
    /// Appends the start of a pointer into the object with this rank.
    virtual void append_target(std::size_t rank) { survey_->append_name(text_ += '&', rank); }
    /// Hands bytes to the stream.
    virtual void send(std::string_view bytes);

    /// Starts the path afresh, with the object's name.
    const Allocation& start_object(const Object& object);
    /// The place in the file, from 0, of the object with this rank.
    std::size_t number_of(std::size_t rank) const;
    const std::string& name_of(const Type& type);
    /// The entries that describe the objects' types.
    std::vector<std::string> catalog() const;
    void flush();

    /// Appends a number, string, pointer or iterator as a checkpoint spells it.
    void append_leaf(const Ref& value);
    /// The children of a composite value. It throws if nothing tells which of them are alive.
    Children children_of(const Ref& value) const;

    void flush_if_full() {
        constexpr std::size_t chunk_bytes = 1U << 16U;
        if (text_.size() >= chunk_bytes) {
            flush();
        }
    }

    const Snapshot* snapshot_;
    Survey* survey_;
    std::vector<const Object*> objects_;
    std::string text_;
    std::string path_;

private:
    /// How many of the objects are not on the heap.
    std::size_t fixed_count_ = 0;
    std::unordered_map<const Type*, std::string> names_;
    std::string steps_;
    std::ostream* stream_;
    std::uint64_t written_ = 0;
};

/// A format in which each value is nested in the one that holds it. The formats differ in their punctuation.
class NestedWriter : public Writer {
public:
    using Writer::Writer;

protected:
    void write_value(const Ref& value, std::size_t depth);

    /// Goes before an item. `depth` is given if the item would have a line of its own.
    virtual void separate(bool is_first, std::optional<std::size_t> depth) = 0;
    /// Goes before the bracket that closes such items.
    virtual void finish_items(std::size_t depth) = 0;
    virtual void write_label(std::string_view name) = 0;
    virtual void write_leaf(const Ref& value) = 0;
    virtual void write_bytes(std::string_view bytes) = 0;
    /// Writes what goes before a variant's value, and returns what goes after it.
    virtual std::string_view start_alternative(std::size_t index) = 0;

private:
    void write_items(const Ref& value, std::size_t depth);
};

/// The word for each Storage in the graph and in JSON.
inline constexpr std::array<std::string_view, 4> storage_words = {local_word, extern_word, heap_word, static_word};

inline std::string_view storage_word(Storage storage) { return storage_words[static_cast<std::size_t>(storage)]; }

} // namespace cxxray::detail

#endif
