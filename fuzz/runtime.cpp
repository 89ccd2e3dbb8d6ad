// Fuzzes the runtime's binary reader, on the types of engine/tests/live/samples/kinds.hpp. scripts/fuzz builds it.
#include "cxxray.hpp"
#include "cxxray/src/binary/bytes.hpp"

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace {

/// What is accepted and can be written again must be read again.
void restore(const std::string& file, bool is_lenient) {
    cxxray::RestoreOptions options;
    options.lenient = is_lenient;
    options.max_new_bytes = std::size_t{1} << 22U;
    cxxray::BinaryAgent agent;
    cxxray::Manager manager;
    std::ostringstream written;
    manager.set_agent(&agent);
    if (manager.restore_text(file, options) && manager.write(written)) {
        if (const cxxray::Result again = cxxray::Manager().restore_text(written.str()); !again) {
            std::cerr << again.message() << '\n';
            std::abort();
        }
    }
}

} // namespace

/// The input lacks the checksum, which would turn every mutant away.
extern "C" int LLVMFuzzerTestOneInput(const char* input, std::size_t size) { // NOLINT(readability-identifier-naming)
    std::string file(input, size);
    cxxray::detail::binary::Checksum checksum;
    checksum.add(file);
    cxxray::detail::binary::append_fixed(file, checksum.value());
    restore(file, false);
    restore(file, true);
    return 0;
}
