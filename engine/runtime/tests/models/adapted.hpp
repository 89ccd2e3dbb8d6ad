// Members that are saved as other, plain types.
#ifndef MODELS_ADAPTED_HPP
#define MODELS_ADAPTED_HPP

#include <bitset>
#include <chrono>
#include <complex>
#include <filesystem>
#include <map>
#include <memory_resource>
#include <optional>
#include <random>
#include <stdexcept>
#include <valarray>
#include <vector>

namespace adapted {

struct Standard {
    std::chrono::milliseconds period{1};
    std::chrono::duration<double> elapsed{0};
    std::chrono::steady_clock::time_point started;
    std::complex<double> impedance;
    std::bitset<70> flags;
    std::valarray<float> weights;
    std::filesystem::path folder;
    std::pmr::string label;
    std::pmr::vector<int> counts;
    std::map<std::chrono::seconds, std::complex<float>> history;
    std::optional<std::chrono::hours> limit;
};

struct Dice {
    std::mt19937 twister;    // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::minstd_rand simple; // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::ranlux24 luxury;    // NOLINT(cert-msc32-c, cert-msc51-cpp)
    std::normal_distribution<double> normal;
    std::discrete_distribution<int> loaded;
    std::piecewise_linear_distribution<float> ramp;
};

inline double half(double value) { return value / 2; }
inline double twice(double value) noexcept { return value * 2; }

struct Callbacks {
    double (*scale)(double) = half;
    double (*steps[2])(double) = {half, half};
};

/// Its state is out of an export's sight.
class Sealed {
public:
    explicit Sealed(std::vector<int> digits = {}) : digits_(new std::vector<int>(std::move(digits))) {}
    const std::vector<int>& digits() const { return *static_cast<const std::vector<int>*>(digits_.get()); }

private:
    std::shared_ptr<const void> digits_;
};

struct Digits {
    std::vector<int> all;
};

struct Vault {
    int before = 0;
    Sealed one;
    std::vector<Sealed> many;
    const Sealed* chosen = nullptr;
};

struct Sum {
    std::vector<int> terms;
    int total = 0;
    int saves = 0;
};

} // namespace adapted

namespace cxxray {
template <class T>
struct Adapter;
} // namespace cxxray

template <>
struct cxxray::Adapter<adapted::Sealed> {
    using Plain = adapted::Digits;

    static Plain save(const adapted::Sealed& value) { return {value.digits()}; }

    static void restore(adapted::Sealed& value, const Plain& digits) {
        for (const int digit : digits.all) {
            if (digit > 9) {
                throw std::invalid_argument("that is no digit");
            }
        }
        value = adapted::Sealed(digits.all);
    }
};

#endif
