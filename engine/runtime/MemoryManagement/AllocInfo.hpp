// ICG2's view of one allocation.
#ifndef CXXRAY_ALLOC_INFO_HPP
#define CXXRAY_ALLOC_INFO_HPP

#include "../Algorithm/DataTypeVisitor.hpp"

struct StorageClass {
    enum e : std::uint8_t { LOCAL, EXTERN };
};

class AllocInfo {
public:
    AllocInfo(cxxray::Manager& manager, const cxxray::Allocation& allocation)
        : manager_(&manager), allocation_(&allocation) {}

    std::string getName() const { return allocation_->name; }
    /// The name that a checkpoint of everything would give it.
    std::string getSerialName() const { return manager_->path_of(getStart(), *allocation_->type).value_or(getName()); }
    void* getStart() const { return allocation_->address; }
    std::size_t getSize() const { return allocation_->type->size; }
    std::shared_ptr<const DataType> getDataType() const { return std::make_shared<const DataType>(*allocation_->type); }
    std::string getTypeSpecifierName() const { return allocation_->type->name(); }

    StorageClass::e getStorageClass() const {
        return allocation_->storage == cxxray::Storage::local ? StorageClass::LOCAL : StorageClass::EXTERN;
    }

    bool contains(const void* address) const {
        const std::less<> is_before;
        const void* end = static_cast<const char*>(getStart()) + getSize();
        return !is_before(address, getStart()) && is_before(address, end);
    }

    void clear() { manager_->clear(*allocation_); }

private:
    cxxray::Manager* manager_;
    const cxxray::Allocation* allocation_;
};

#endif
