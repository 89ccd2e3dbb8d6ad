#pragma once

struct Tally {
    int runs = 0;
};
