# cxxray_add_reflection(<target> HEADERS <header>... [NAME <stem>] [OPTIONS <cxxray export flag>...])
#
# Exports registration code for the headers, and lets <target> include it as "io_<stem>.hpp". The stem defaults to
# that of the first header. Clang gets the target's include folders, definitions and C++ standard.
#
# The export runs again when a header changes, or one that it includes. Files that come out the same are left
# untouched, so only what changed is compiled again.
#
# CXXRAY_EXECUTABLE names the program, CXXRAY_CLANG the clang that it runs, and CXXRAY_CLANG_FLAGS more flags for that.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

find_program(CXXRAY_EXECUTABLE cxxray HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

function(cxxray_add_reflection target)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "NAME" "HEADERS;OPTIONS")
    if(NOT given_HEADERS OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "Write cxxray_add_reflection(<target> HEADERS <header>... [NAME <stem>] [OPTIONS <flag>...])")
    endif()

    set(headers "")
    set(options ${given_OPTIONS})
    foreach(header IN LISTS given_HEADERS)
        cmake_path(ABSOLUTE_PATH header NORMALIZE)
        list(APPEND headers "${header}")
        list(APPEND options --include "${header}")
    endforeach()
    if(NOT given_NAME)
        list(GET headers 0 first)
        cmake_path(GET first STEM LAST_ONLY given_NAME)
    endif()
    if(CXXRAY_CLANG)
        list(APPEND options --clang "${CXXRAY_CLANG}")
    endif()

    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(features "$<TARGET_PROPERTY:${target},COMPILE_FEATURES>")
    set(standard "$<TARGET_PROPERTY:${target},CXX_STANDARD>")
    set(flags "$<$<BOOL:${includes}>:-I$<JOIN:${includes},$<SEMICOLON>-I>>")
    list(APPEND flags "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>" -std=gnu++17)
    foreach(year_and_name IN ITEMS 20:20 23:2b 26:2c)
        string(REPLACE ":" ";" pair "${year_and_name}")
        list(GET pair 0 year)
        list(GET pair 1 name)
        set(is_wanted "$<OR:$<STREQUAL:${standard},${year}>,$<IN_LIST:cxx_std_${year},${features}>>")
        list(APPEND flags "$<${is_wanted}:-std=gnu++${name}>")
    endforeach()
    # Members may come and go with NDEBUG and its like, which CMake keeps among the flags.
    foreach(configuration IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
        string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" variable)
        string(REGEX REPLACE "_$" "" variable "${variable}")
        separate_arguments(given_flags NATIVE_COMMAND "${${variable}}")
        list(FILTER given_flags INCLUDE REGEX "^(-D.|-U.|-I.|-stdlib=|-m32$)")
        if(configuration)
            list(TRANSFORM given_flags REPLACE ".+" "$<$<CONFIG:${configuration}>:\\0>")
        endif()
        list(APPEND flags ${given_flags})
    endforeach()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cxxray/${target}")
    set(stamp "${folder}/${given_NAME}.stamp")
    set(written "${folder}/io_${given_NAME}.hpp")
    # Exports for one target share a folder and a runtime, so they run one after the other.
    get_property(earlier_export TARGET ${target} PROPERTY CXXRAY_LAST_EXPORT)
    if(NOT earlier_export)
        list(APPEND written "${folder}/cxxray.cpp")
        target_sources(${target} PRIVATE "${folder}/cxxray.cpp")
        target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
        target_compile_features(${target} PUBLIC cxx_std_17)
    endif()
    add_custom_command(
        OUTPUT "${stamp}"
        BYPRODUCTS ${written}
        COMMAND "${CXXRAY_EXECUTABLE}" export ${headers} -o "${folder}" --name "${given_NAME}" --depfile "${stamp}.d"
                ${options} -- -w ${flags} ${CXXRAY_CLANG_FLAGS}
        COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
        DEPENDS ${headers} "${CXXRAY_EXECUTABLE}"
        DEPFILE "${stamp}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Exporting io_${given_NAME}.hpp"
        COMMAND_EXPAND_LISTS
        VERBATIM
    )
    set(export "${target}_cxxray_${given_NAME}")
    add_custom_target(${export} DEPENDS "${stamp}")
    add_dependencies(${target} ${export})
    if(earlier_export)
        add_dependencies(${export} ${earlier_export})
    endif()
    set_property(TARGET ${target} PROPERTY CXXRAY_LAST_EXPORT ${export})
endfunction()

cmake_policy(POP)
