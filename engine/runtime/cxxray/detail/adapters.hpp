// The adapters that exports use for library types. They go by member names, so they include none of those headers.
#ifndef CXXRAY_DETAIL_ADAPTERS_HPP
#define CXXRAY_DETAIL_ADAPTERS_HPP

#include "../adapter.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

CXXRAY_QUIET_BEGIN

namespace cxxray::registration {

template <class T>
struct DurationAdapter {
    using Plain = typename T::rep;
    using Tick = typename T::period;
    static Plain save(const T& value) { return value.count(); }
    static void restore(T& value, const Plain& count) { value = T(count); }
};

template <class T>
struct TimePointAdapter {
    using Plain = typename T::rep;
    using Tick = typename T::period;
    static Plain save(const T& value) { return value.time_since_epoch().count(); }
    static void restore(T& value, const Plain& count) { value = T(typename T::duration(count)); }
};

template <class T>
struct ComplexAdapter {
    using Plain = std::array<typename T::value_type, 2>;
    static Plain save(const T& value) { return {value.real(), value.imag()}; }
    static void restore(T& value, const Plain& parts) { value = T(parts[0], parts[1]); }
};

template <class T>
struct BitsetAdapter {
    using Plain = std::array<bool, T().size()>;

    static Plain save(const T& value) {
        Plain bits{};
        for (std::size_t index = 0; index != bits.size(); ++index) {
            bits[index] = value[index];
        }
        return bits;
    }

    static void restore(T& value, const Plain& bits) {
        for (std::size_t index = 0; index != bits.size(); ++index) {
            value[index] = bits[index];
        }
    }
};

template <class T, class Element, class Index>
struct ListAdapter {
    using Plain = std::vector<Element>;

    static Plain save(const T& value) {
        Plain elements;
        elements.reserve(static_cast<std::size_t>(value.size()));
        for (Index index = 0; index < value.size(); ++index) {
            elements.push_back(value[index]);
        }
        return elements;
    }

    static void restore(T& value, const Plain& elements) {
        if (static_cast<std::size_t>(value.size()) != elements.size()) {
            value.resize(static_cast<Index>(elements.size()));
        }
        for (std::size_t index = 0; index < elements.size(); ++index) {
            value[static_cast<Index>(index)] = elements[index];
        }
    }
};

template <class T>
struct ValarrayAdapter : ListAdapter<T, typename T::value_type, std::size_t> {};

template <class T>
struct PathAdapter {
    using Plain = std::string;
    static Plain save(const T& value) { return value.string(); }
    static void restore(T& value, const Plain& text) { value = T(text); }
};

template <class T>
using AskProbabilities = decltype(std::declval<const T&>().probabilities());
template <class T>
using AskDensities = decltype(std::declval<const T&>().densities());

/// libstdc++ normalizes a distribution's weights again as it reads them, which changes their last bits. Such a
/// distribution is nothing but vectors: its intervals, if it has any, and then the tables that this visits.
template <class T, class Visit>
void visit_weights([[maybe_unused]] T& distribution, [[maybe_unused]] Visit visit) {
#if defined(__GLIBCXX__)
    if constexpr (detail::compiles<AskProbabilities, T> || detail::compiles<AskDensities, T>) {
        using Table = std::vector<double>;
        auto& tables = detail::object_at<Table[sizeof(T) / sizeof(Table)]>(&distribution);
        std::for_each(std::begin(tables) + detail::compiles<AskDensities, T>, std::end(tables),
                      [&](Table& table) { std::for_each(table.begin(), table.end(), visit); });
    }
#endif
}

/// For random engines and distributions.
template <class T>
struct StreamAdapter {
    using Plain = std::string;

    static Plain save(const T& value) {
        std::ostringstream stream;
        stream.imbue(std::locale::classic());
        stream.precision(std::numeric_limits<double>::max_digits10);
        stream << value;
        T copy = value;
        visit_weights(copy, [&](double weight) { stream << ' ' << weight; });
        // A stream writes an infinity that it will not read.
        restore(copy, stream.str());
        return stream.str();
    }

    /// The page runs no constructor, so it writes an empty text, which changes nothing.
    static void restore(T& value, const Plain& text) {
        if (text.empty()) {
            return;
        }
        std::istringstream stream(text + ' ');
        stream.imbue(std::locale::classic());
        T read = value;
        stream >> read;
        visit_weights(read, [&](double& weight) { stream >> weight; });
        if (!stream || !(stream >> std::ws).eof()) {
            throw std::invalid_argument("this standard library cannot read the text as its state");
        }
        value = read;
    }
};

/// Eigen gives a dimension that is chosen at run time as -1.
inline void check_dimension(long long size, long long fixed, long long most) {
    if (size < 0 || (fixed >= 0 && size != fixed) || (most >= 0 && size > most)) {
        throw std::invalid_argument("it cannot have a dimension of " + std::to_string(size));
    }
}

template <class T>
struct EigenVectorAdapter : ListAdapter<T, typename T::Scalar, typename T::Index> {
    static void restore(T& value, const std::vector<typename T::Scalar>& elements) {
        check_dimension(static_cast<long long>(elements.size()), -1, T::MaxSizeAtCompileTime);
        ListAdapter<T, typename T::Scalar, typename T::Index>::restore(value, elements);
    }
};

template <class T>
struct EigenMatrixAdapter {
    /// The rows, the columns, and the values row by row.
    using Plain = std::tuple<long long, long long, std::vector<typename T::Scalar>>;
    using Index = typename T::Index;

    static Plain save(const T& value) {
        Plain plain{value.rows(), value.cols(), {}};
        std::get<2>(plain).reserve(static_cast<std::size_t>(value.size()));
        for (Index index = 0; index < value.size(); ++index) {
            std::get<2>(plain).push_back(value.coeff(index / value.cols(), index % value.cols()));
        }
        return plain;
    }

    static void restore(T& value, const Plain& plain) {
        const auto& [rows, columns, values] = plain;
        check_dimension(rows, T::RowsAtCompileTime, T::MaxRowsAtCompileTime);
        check_dimension(columns, T::ColsAtCompileTime, T::MaxColsAtCompileTime);
        const auto count = static_cast<long long>(values.size());
        if (columns == 0 ? count != 0 : count % columns != 0 || count / columns != rows) {
            throw std::invalid_argument("the number of values is not the rows times the columns");
        }
        value.resize(static_cast<Index>(rows), static_cast<Index>(columns));
        for (Index index = 0; index < value.size(); ++index) {
            value.coeffRef(index / value.cols(), index % value.cols()) = values[static_cast<std::size_t>(index)];
        }
    }
};

} // namespace cxxray::registration

CXXRAY_QUIET_END

#endif
