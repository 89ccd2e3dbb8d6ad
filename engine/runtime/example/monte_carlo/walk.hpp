// A random walk whose state lies in other people's types.
#ifndef WALK_HPP
#define WALK_HPP

#include <Eigen/Core>

#include <chrono>
#include <functional>
#include <random>

namespace walk {

inline double distance(const Eigen::MatrixXd& walkers) { return walkers.norm(); }
inline double drift(const Eigen::MatrixXd& walkers) { return walkers.mean(); }

struct Walk {
    std::mt19937_64 engine; // NOLINT(cert-msc32-c, cert-msc51-cpp): each run is to be the same.
    std::normal_distribution<double> stride{0, 0.1};
    std::chrono::steady_clock::time_point clock;
    /// A row for each walker. More of them join as time goes by.
    Eigen::MatrixXd walkers = Eigen::MatrixXd::Zero(1, 3);
    double (*measure)(const Eigen::MatrixXd&) = distance;
    int reports = 0;
    std::function<void(double)> report; // ** A hook makes it again.

    void step() {
        clock += std::chrono::microseconds(engine() % 1000);
        if (engine() % 40 == 0) {
            walkers.conservativeResizeLike(Eigen::MatrixXd::Zero(walkers.rows() + 1, 3));
            measure = walkers.rows() > 2 ? drift : distance;
        }
        for (double& coordinate : walkers.reshaped()) {
            coordinate += stride(engine);
        }
        report(measure(walkers));
    }
};

} // namespace walk

#endif
