#include "swarm.hpp"

#include <cmath>
#include <numeric>
#include <ostream>

namespace swarm {

double Noise::next() {
    state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
    return std::ldexp(static_cast<double>(state_ >> 11U), -52) - 1;
}

void Craft::step(double elapsed, Noise& noise) {
    velocity_ += thrust(noise) * elapsed;
    position_ += velocity_ * elapsed;
}

double Leader::thrust(Noise& noise) {
    phase_ += 0.01F;
    return std::sin(phase_) + noise.next();
}

double Follower::thrust(Noise& noise) {
    errors_.push_back(ahead_->position() - position() - gap_ + (0.1 * noise.next()));
    if (errors_.size() > 5) {
        errors_.pop_front();
    }
    const double error = std::accumulate(errors_.begin(), errors_.end(), 0.0) / static_cast<double>(errors_.size());
    return error + (2 * (ahead_->velocity() - velocity()));
}

World::World() : noise_(new Noise), craft_{new Leader} {}

World::~World() {
    for (const Craft* craft : craft_) {
        delete craft;
    }
    delete noise_;
}

void World::step() {
    if (++steps_ % 150 == 0) {
        craft_.push_back(new Follower(craft_.back(), 10 + noise_->next()));
    }
    for (Craft* craft : craft_) {
        craft->step(0.1, *noise_);
    }
}

void World::print(std::ostream& stream) const {
    stream << steps_ << std::hexfloat;
    for (const Craft* craft : craft_) {
        stream << ' ' << craft->position() << ' ' << craft->velocity();
    }
    stream << '\n';
}

} // namespace swarm
