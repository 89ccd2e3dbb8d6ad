// ICG2's memory manager, as a thin layer over cxxray::Manager. Like ICG2's, it prints its errors.
#ifndef CXXRAY_MEMORY_MANAGER_HPP
#define CXXRAY_MEMORY_MANAGER_HPP

#include "AllocInfo.hpp"

#include <fstream>
#include <iostream>
#include <sstream>

using CheckpointAgentBase = cxxray::Agent;

class MemoryManager {
public:
    /// The dictionary may be filled later. Without one, every exported type is known.
    explicit MemoryManager(DataTypeInator* types = nullptr)
        : manager_(types != nullptr ? types->dictionary() : cxxray::Dictionary::exported()) {
        manager_.set_saves_variables(false);
    }

    /// The whole of cxxray's own API.
    cxxray::Manager& manager() { return manager_; }

    /// Makes a local, or registers `existing` as an extern. Returns null on failure.
    void* declare_var(const std::string& declaration, void* existing = nullptr) {
        try {
            return manager_.declare(declaration, existing).address;
        } catch (const cxxray::Error& error) {
            print("cannot declare '" + declaration + "': " + error.what());
            return nullptr;
        }
    }

    bool var_exists(const std::string& name) const { return manager_.find(name) != nullptr; }
    void clear_var(const std::string& name) { clear(require(manager_.find(name), name)); }
    void clear_var(void* address) { clear(require(manager_.containing(address), "that address")); }
    void clear_all_vars() { manager_.clear_all(); }
    /// Destroys a local, or forgets an extern.
    void delete_var(const std::string& name) { erase(require(manager_.find(name), name)); }
    void delete_var(void* address) { erase(require(starting_at(address), "that address")); }

    /// The allocation that an address lies in, or null.
    AllocInfo* getAllocInfoOf(void* address) { return info(manager_.containing(address)); }
    /// The allocation that starts at an address, or null.
    AllocInfo* getAllocInfoAt(void* address) { return info(starting_at(address)); }
    AllocInfo* getAllocInfoNamed(const std::string& name) { return info(manager_.find(name)); }

    std::shared_ptr<const DataType> getDataTypeOf(const std::string& name) {
        const AllocInfo* allocation = getAllocInfoNamed(name);
        return allocation == nullptr ? nullptr : allocation->getDataType();
    }

    void setCheckPointAgent(CheckpointAgentBase* agent) { manager_.set_agent(agent); }

    /// Throws std::logic_error, with the path, if an object cannot be written.
    void write_checkpoint(std::ostream& stream) {
        write_as_icg2([&] { return manager_.write(stream); });
    }
    /// The same, but a file that cannot be written is only reported.
    void write_checkpoint(const std::string& path) {
        write_as_icg2([&] { return manager_.write_file(path); });
    }

    /// The result converts to true on success. Otherwise nothing has changed.
    cxxray::Result restore_checkpoint(std::istream& stream) { return reported(manager_.restore(stream)); }
    cxxray::Result restore_checkpoint(const std::string& path) { return reported(manager_.restore_file(path)); }

private:
    static void print(const std::string& message) { std::cerr << "cxxray: " << message << '\n'; }

    static const cxxray::Allocation* require(const cxxray::Allocation* allocation, const std::string& name) {
        if (allocation == nullptr) {
            print("no variable is known by " + name);
        }
        return allocation;
    }

    static cxxray::Result reported(cxxray::Result result) {
        for (const cxxray::Error& warning : result.warnings) {
            print(std::string("warning: ") + warning.what());
        }
        if (!result) {
            print(result.message());
        }
        return result;
    }

    /// Its users' tests compare the bytes, so they have no marks.
    template <class Write>
    void write_as_icg2(Write write) {
        cxxray::Agent* const own = manager_.agent();
        manager_.set_agent(own != nullptr ? own : &unmarked_);
        const cxxray::Result result = write();
        manager_.set_agent(own);
        if (!reported(result) && result.error && !result.error->path().empty()) {
            throw std::logic_error(result.message());
        }
    }

    const cxxray::Allocation* starting_at(void* address) const {
        const cxxray::Allocation* allocation = manager_.containing(address);
        return allocation != nullptr && allocation->address == address ? allocation : nullptr;
    }

    void clear(const cxxray::Allocation* allocation) {
        if (allocation != nullptr) {
            manager_.clear(*allocation);
        }
    }

    void erase(const cxxray::Allocation* allocation) {
        if (allocation != nullptr) {
            infos_.erase(allocation);
            manager_.erase(*allocation);
        }
    }

    AllocInfo* info(const cxxray::Allocation* allocation) {
        return allocation == nullptr ? nullptr : &infos_.try_emplace(allocation, manager_, *allocation).first->second;
    }

    /// It outlives the manager, whose locals may call `delete_var` as they are destroyed.
    std::map<const cxxray::Allocation*, AllocInfo> infos_;
    cxxray::TextAgent unmarked_{cxxray::TextAgent::Marks::omitted};
    cxxray::Manager manager_;
};

#endif
