// Trick's C calls. As in Trick, one that fails prints why and returns null or an error status.
#include "trick_calls.hpp"

#define CXXRAY_WITHOUT_TRICK_NAMES
#include "../../../trick/memorymanager_c_intf.h"
#include "../memory/allocations.hpp"
#include "../types/descriptors.hpp"

#include <cstdio>
#include <mutex>

namespace cxxray {
namespace detail {
namespace {

struct TrickManagers {
    std::mutex mutex;
    /// The last one serves.
    std::vector<Manager*> living;
};

TrickManagers& trick_managers() {
    static auto* const managers = new TrickManagers;
    return *managers;
}

Manager* serving_manager() {
    const std::lock_guard lock(trick_managers().mutex);
    return trick_managers().living.empty() ? nullptr : trick_managers().living.back();
}

/// Gives what `call` returns, or `failure`. No exception may pass through a caller in C.
template <class Value, class Call>
Value with_manager(const char* name, Value failure, Call call) {
    try {
        Manager* manager = serving_manager();
        if (manager == nullptr) {
            throw Error("there is no manager; make a cxxray::Manager before the objects that allocate");
        }
        return call(*manager);
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "cxxray: %s: %s\n", name, error.what()));
        return failure;
    }
}

const Allocation& require_allocation(const Manager& manager, const void* address, const char* name) {
    const Allocation* allocation = name != nullptr ? manager.find(name) : manager.containing(address);
    if (allocation == nullptr) {
        throw Error(name != nullptr ? "nothing is named " + std::string(name) : "the address is not managed");
    }
    return *allocation;
}

std::size_t require_length(int length) {
    if (length <= 0) {
        throw Error("an array cannot have " + std::to_string(length) + " elements");
    }
    return static_cast<std::size_t>(length);
}

int status_of(const Result& result) {
    if (result.error) {
        throw Error(*result.error);
    }
    return 0;
}

} // namespace

void withdraw_from_trick_calls(const Manager& manager) {
    const std::lock_guard lock(trick_managers().mutex);
    std::vector<Manager*>& living = trick_managers().living;
    living.erase(std::remove(living.begin(), living.end(), &manager), living.end());
}

} // namespace detail

void Manager::serve_trick_calls() {
    detail::withdraw_from_trick_calls(*this);
    const std::lock_guard lock(detail::trick_managers().mutex);
    detail::trick_managers().living.push_back(this);
}

} // namespace cxxray

void* cxxray_trick_declare(void* existing, const char* declaration, int rank, const int* lengths) {
    using namespace cxxray;
    return detail::with_manager<void*>(declaration, nullptr, [&](Manager& manager) {
        Declaration parsed = manager.dictionary().parse(declaration);
        for (int index = rank; index > 0; --index) {
            parsed.type = &array_of(*parsed.type, detail::require_length(lengths[index - 1]));
        }
        return manager.declare(*parsed.type, parsed.name, existing).address;
    });
}

void* cxxray_trick_declare_typed(void* existing, const char* type, int stars, const char* name, int rank,
                                 const int* lengths) {
    const std::string declaration = std::string(type != nullptr ? type : "") + " " +
                                    std::string(static_cast<std::size_t>(std::max(stars, 0)), '*') +
                                    (name != nullptr ? name : "");
    return cxxray_trick_declare(existing, declaration.c_str(), rank, lengths);
}

void* cxxray_trick_resize(void* address, const char* name, int length) {
    using namespace cxxray;
    return detail::with_manager<void*>("TMM_resize_array", nullptr, [&](Manager& manager) {
        const Allocation& allocation = detail::require_allocation(manager, address, name);
        manager.resize(allocation, detail::require_length(length));
        return allocation.address;
    });
}

char* cxxray_trick_copy_string(const char* text) {
    using namespace cxxray;
    return detail::with_manager<char*>("TMM_strdup", nullptr, [&](Manager& manager) {
        const std::size_t size = std::strlen(text) + 1;
        return static_cast<char*>(std::memcpy(manager.create_array<char>(size), text, size));
    });
}

int cxxray_trick_exists(const void* address, const char* name) {
    const cxxray::Manager* manager = cxxray::detail::serving_manager();
    return manager != nullptr && (name != nullptr ? manager->find(name) : manager->containing(address)) != nullptr;
}

int cxxray_trick_clear(void* address, const char* name) {
    using namespace cxxray;
    return detail::with_manager("TMM_clear_var", 1, [&](Manager& manager) {
        manager.clear(detail::require_allocation(manager, address, name));
        return 0;
    });
}

int cxxray_trick_delete(void* address, const char* name) {
    using namespace cxxray;
    // A destructor may free what its manager has destroyed or replaced already.
    if (cxxray_trick_exists(address, name) == 0) {
        return 1;
    }
    return detail::with_manager("TMM_delete_var", 1, [&](Manager& manager) {
        const Allocation& allocation = detail::require_allocation(manager, address, name);
        if (name == nullptr && allocation.address != address) {
            throw Error("the address is not the start of an allocation");
        }
        manager.erase(allocation);
        return 0;
    });
}

int cxxray_trick_count(const void* address, int is_from_start) {
    const cxxray::Manager* manager = cxxray::detail::serving_manager();
    const cxxray::Allocation* allocation = manager != nullptr ? manager->containing(address) : nullptr;
    if (allocation == nullptr) {
        return 0;
    }
    const cxxray::Type* element = allocation->type;
    while (cxxray::detail::is_c_array(*element)) {
        element = element->element;
    }
    const std::size_t before = cxxray::detail::number_of(address) - cxxray::detail::number_of(allocation->address);
    return static_cast<int>((allocation->type->size - (is_from_start != 0 ? 0 : before)) / element->size);
}

int cxxray_trick_write(const char* path) {
    using namespace cxxray;
    return detail::with_manager(path, 1, [&](Manager& manager) { return detail::status_of(manager.write_file(path)); });
}

int cxxray_trick_read(const char* path, const char* text) {
    using namespace cxxray;
    return detail::with_manager("TMM_read_checkpoint", 1, [&](Manager& manager) {
        return detail::status_of(path != nullptr ? manager.restore_file(path)
                                                 : manager.restore_text(std::string(text) + "\n"));
    });
}
