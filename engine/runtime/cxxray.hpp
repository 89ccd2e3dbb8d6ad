// The cxxray runtime: reflection, casts and exact checkpoints. Compile cxxray.cpp into the program.
#ifndef CXXRAY_HPP
#define CXXRAY_HPP

#include "cxxray/adapter.hpp"
#include "cxxray/agent.hpp"
#include "cxxray/dictionary.hpp"
#include "cxxray/error.hpp"
#include "cxxray/image.hpp"
#include "cxxray/manager.hpp"
#include "cxxray/migration.hpp"
#include "cxxray/ref.hpp"
#include "cxxray/reflect.hpp"
#include "cxxray/type.hpp"

#endif
