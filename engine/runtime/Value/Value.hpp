// ICG2's boxed values, which its algorithms get and assign.
#ifndef CXXRAY_VALUE_VALUE_HPP
#define CXXRAY_VALUE_VALUE_HPP

#include "../cxxray.hpp"

#include <ostream>

class Value {
public:
    virtual ~Value() = default;

    /// As a checkpoint spells it. A pointer gives its address.
    std::string toString() { return ref().text(); }
    void print(std::ostream& stream) { stream << toString(); }

    /// What it holds.
    virtual cxxray::Ref ref() = 0;
};

class NumericValue : public Value {
public:
    long long getIntegerValue() { return ref().get<long long>(); }
    double getFloatingPointValue() { return ref().get<double>(); }
};

class IntegerValue : public NumericValue {
public:
    explicit IntegerValue(long long value) : value_(value) {}

    cxxray::Ref ref() override { return cxxray::ref(value_); }

private:
    long long value_;
};

class FloatingPointValue : public NumericValue {
public:
    explicit FloatingPointValue(double value) : value_(value) {}

    cxxray::Ref ref() override { return cxxray::ref(value_); }

private:
    double value_;
};

class StringValue : public Value {
public:
    explicit StringValue(std::string value) : value_(std::move(value)) {}

    std::string getRawString() const { return value_; }
    cxxray::Ref ref() override { return cxxray::ref(value_); }

private:
    std::string value_;
};

class PointerValue : public Value {
public:
    explicit PointerValue(void* value) : value_(value) {}

    void* getPointer() const { return value_; }
    cxxray::Ref ref() override { return cxxray::ref(value_); }

private:
    void* value_;
};

#endif
