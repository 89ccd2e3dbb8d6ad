// The peer for reading a dump: it only loads the file and parses it.
#include <iostream>

#include <simdjson.h>

int main(int count, char** arguments) {
    if (count != 2) {
        std::cerr << "usage: simdjson FILE\n";
        return 2;
    }
    simdjson::dom::parser parser;
    const simdjson::error_code error = parser.load(arguments[1]).error();
    if (error != simdjson::SUCCESS) {
        std::cerr << simdjson::error_message(error) << '\n';
        return 1;
    }
    return 0;
}
