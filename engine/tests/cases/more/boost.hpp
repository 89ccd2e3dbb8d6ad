#include <boost/circular_buffer.hpp>
#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>
#include <boost/intrusive/list.hpp>
#include <boost/optional.hpp>
#include <boost/variant2/variant.hpp>

struct Task : boost::intrusive::list_base_hook<> {
    boost::circular_buffer<double> samples;
    boost::container::flat_map<int, float> weights;
    boost::container::small_vector<short, 5> small;
    boost::optional<long> deadline;
    boost::variant2::variant<char, double> value;
};
struct Queue {
    boost::intrusive::list<Task> tasks;
};
