// A simulation that knows nothing of cxxray. Every member is private, and every object comes from plain `new`.
#ifndef SWARM_HPP
#define SWARM_HPP

#include <cstdint>
#include <deque>
#include <iosfwd>
#include <vector>

namespace swarm {

class Noise {
public:
    /// From -1 to 1.
    double next();

private:
    std::uint64_t state_ = 0x2545f4914f6cdd1d;
};

class Craft {
public:
    virtual ~Craft() = default;

    void step(double elapsed, Noise& noise);
    double position() const { return position_; }
    double velocity() const { return velocity_; }

protected:
    virtual double thrust(Noise& noise) = 0;

private:
    double position_ = 0; ///< (m) Along the track.
    double velocity_ = 0; ///< (m/s)
};

class Leader final : public Craft {
private:
    double thrust(Noise& noise) override;

    float phase_ = 0; ///< (rad)
};

class Follower final : public Craft {
public:
    Follower(const Craft* ahead, double gap) : ahead_(ahead), gap_(gap) {}

private:
    double thrust(Noise& noise) override;

    const Craft* ahead_;
    double gap_;                ///< (m) The distance to keep.
    std::deque<double> errors_; ///< (m) The last few measurements.
};

class World {
public:
    World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    /// Every so often, it launches another follower.
    void step();
    /// Prints the state with every bit of it.
    void print(std::ostream& stream) const;

private:
    Noise* noise_;
    std::vector<Craft*> craft_;
    int steps_ = 0;
};

} // namespace swarm

#endif
