// Times two actions in turns.
#ifndef BENCH_TIMING_HPP
#define BENCH_TIMING_HPP

#include <algorithm>
#include <ctime>
#include <functional>
#include <iomanip>
#include <iostream>
#include <vector>

inline void require(bool holds) {
    if (!holds) {
        throw std::runtime_error("a round trip failed");
    }
}

/// The median processor time in milliseconds of each action. They take turns, so that noise hits them alike.
inline std::vector<double> times(const std::vector<std::function<void()>>& actions) {
    constexpr std::size_t runs = 7;
    std::vector<std::vector<double>> samples(actions.size());
    for (std::size_t run = 0; run < runs * actions.size(); ++run) {
        const std::clock_t start = std::clock();
        actions[run % actions.size()]();
        samples[run % actions.size()].push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    std::vector<double> medians;
    for (std::vector<double>& sample : samples) {
        std::sort(sample.begin(), sample.end());
        medians.push_back(sample[runs / 2]);
    }
    return medians;
}

inline void report(const char* what, const std::vector<double>& pair, const char* units = "ms") {
    std::cout << std::fixed << std::setprecision(1) << what << ": " << pair[0] << ' ' << units << " against " << pair[1]
              << ' ' << units << ", ratio " << std::setprecision(2) << pair[0] / pair[1] << '\n';
}

#endif
