#pragma once

#include "tally.hpp"

class Counter {
public:
    int count() { return ++tally_.runs; }

private:
    Tally tally_;
};
