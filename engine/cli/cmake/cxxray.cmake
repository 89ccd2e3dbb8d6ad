# cxxray_add_reflection(<target> HEADERS <header>... [NAME <stem>] [OPTIONS <cxxray export flag>...])
#
# Exports registration code for the headers, and lets <target> include it as "io_<stem>.hpp". The stem defaults to
# that of the first header. The headers are read with the command that compiles the target's own sources, once
# the headers that the target and its libraries generate are there.
#
# The export runs again when a header changes, or one that it includes. Files that come out the same are left
# untouched, so only what changed is compiled again.
#
# CXXRAY_EXECUTABLE names the program, CXXRAY_CLANG the clang that it runs, and CXXRAY_CLANG_FLAGS more flags for that.

include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

find_program(CXXRAY_EXECUTABLE cxxray HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" REQUIRED)

# Visual Studio and Xcode write no compile_commands.json, so this writes the one entry that an export needs.
function(cxxray_write_database target database source)
    set(flags "${CMAKE_CXX_FLAGS}")
    foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
        string(TOUPPER "${configuration}" upper)
        string(APPEND flags " $<$<CONFIG:${configuration}>:${CMAKE_CXX_FLAGS_${upper}}>")
    endforeach()
    foreach(year IN ITEMS 17 20 23 26)
        set(is_asked "$<IN_LIST:cxx_std_${year},$<TARGET_PROPERTY:${target},COMPILE_FEATURES>>")
        set(is_set "$<STREQUAL:$<TARGET_PROPERTY:${target},CXX_STANDARD>,${year}>")
        string(APPEND flags " $<$<OR:${is_asked},${is_set}>:${CMAKE_CXX${year}_EXTENSION_COMPILE_OPTION}>")
    endforeach()
    if(CMAKE_CXX_COMPILER_TARGET)
        string(APPEND flags " --target=${CMAKE_CXX_COMPILER_TARGET}")
    endif()
    if(CMAKE_OSX_SYSROOT)
        string(APPEND flags " -isysroot \"${CMAKE_OSX_SYSROOT}\"")
    endif()
    foreach(pair IN ITEMS "-I:INCLUDE_DIRECTORIES" "-D:COMPILE_DEFINITIONS" ":COMPILE_OPTIONS")
        string(REGEX MATCH "(.*):(.*)" pair "${pair}")
        set(values "$<TARGET_PROPERTY:${target},${CMAKE_MATCH_2}>")
        string(APPEND flags " $<$<BOOL:${values}>:\"${CMAKE_MATCH_1}$<JOIN:${values},\" \"${CMAKE_MATCH_1}>\">")
    endforeach()
    file(GENERATE OUTPUT "${database}.rsp" CONTENT "${flags}" CONDITION "$<COMPILE_LANGUAGE:CXX>" TARGET ${target})
    file(GENERATE OUTPUT "${database}" CONTENT "[{\"directory\": \"${CMAKE_CURRENT_BINARY_DIR}\", \"file\": \"${source}\",
        \"arguments\": [\"${CMAKE_CXX_COMPILER}\", \"@${database}.rsp\"]}]")
endfunction()

# Sets `result` to the targets that `target` links to or depends on, directly or not.
function(cxxray_needed_targets target result)
    set(found "")
    set(pending ${target})
    while(pending)
        list(POP_FRONT pending next)
        foreach(property IN ITEMS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES MANUALLY_ADDED_DEPENDENCIES)
            get_property(items TARGET ${next} PROPERTY ${property})
            # A name may stand inside a generator expression.
            string(REGEX REPLACE "\\$<[A-Z_]+:|[>,]" ";" items "${items}")
            foreach(item IN LISTS items)
                if(TARGET "${item}" AND NOT item IN_LIST found)
                    list(APPEND found "${item}")
                    list(APPEND pending "${item}")
                endif()
            endforeach()
        endforeach()
    endwhile()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Has an export wait for all that the sources of its target wait for. It runs once every target is defined.
function(cxxray_wait_for_headers target export)
    cxxray_needed_targets(${target} needed)
    get_property(own_exports TARGET ${target} PROPERTY CXXRAY_EXPORTS)
    foreach(other IN LISTS needed)
        cxxray_needed_targets(${other} needed_by_other)
        if(NOT other IN_LIST own_exports AND NOT target IN_LIST needed_by_other AND NOT export IN_LIST needed_by_other)
            add_dependencies(${export} ${other})
        endif()
    endforeach()
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    get_property(folder TARGET ${target} PROPERTY BINARY_DIR)
    list(FILTER sources INCLUDE REGEX "\\.(h|hh|hpp|hxx|inc|inl|def)$")
    list(FILTER sources EXCLUDE REGEX "/cxxray/${target}/")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
        get_source_file_property(is_generated "${source}" TARGET_DIRECTORY ${target} GENERATED)
        if(is_generated)
            set_property(TARGET ${export} APPEND PROPERTY CXXRAY_GENERATED_HEADERS "${source}")
        endif()
    endforeach()
endfunction()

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

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cxxray/${target}")
    set(stamp "${folder}/${given_NAME}.stamp")
    set(written "${folder}/io_${given_NAME}.hpp")
    set(export "${target}_cxxray_${given_NAME}")
    # The runtime is a source of the target, so its command has exactly the target's flags.
    set(runtime "${folder}/cxxray.cpp")
    list(APPEND options --flags-of "${runtime}" --allow-compiler "${CMAKE_CXX_COMPILER}")
    if(CMAKE_GENERATOR MATCHES "Ninja|Makefiles" AND NOT CXXRAY_WRITE_DATABASE)
        set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
        set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
        if(CMAKE_GENERATOR MATCHES "Multi-Config")
            list(APPEND options --flags-of "${target}.dir/$<CONFIG>/")
        endif()
    else()
        set(database "${folder}/${given_NAME}.$<CONFIG>.json")
        cxxray_write_database(${target} "${database}" "${runtime}")
    endif()
    # Exports for one target share a folder and a runtime, so they run one after the other.
    get_property(earlier_exports TARGET ${target} PROPERTY CXXRAY_EXPORTS)
    if(NOT earlier_exports)
        list(APPEND written "${runtime}")
        target_sources(${target} PRIVATE "${runtime}")
        set_source_files_properties("${runtime}" TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
        target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
        target_compile_features(${target} PUBLIC cxx_std_17)
    endif()
    add_custom_command(
        OUTPUT "${stamp}"
        BYPRODUCTS ${written}
        COMMAND "${CXXRAY_EXECUTABLE}" export ${headers} -o "${folder}" --name "${given_NAME}" --depfile "${stamp}.d"
                --depfile-for ninja --flags-from "${database}" ${options} -- ${CXXRAY_CLANG_FLAGS}
        COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
        DEPENDS ${headers} "${CXXRAY_EXECUTABLE}" "$<TARGET_PROPERTY:${export},CXXRAY_GENERATED_HEADERS>"
        DEPFILE "${stamp}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Exporting io_${given_NAME}.hpp"
        COMMAND_EXPAND_LISTS
        VERBATIM
    )
    add_custom_target(${export} DEPENDS "${stamp}")
    add_dependencies(${target} ${export})
    if(earlier_exports)
        add_dependencies(${export} ${earlier_exports})
    endif()
    set_property(TARGET ${target} APPEND PROPERTY CXXRAY_EXPORTS ${export})
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
        CALL cxxray_wait_for_headers [[${target}]] [[${export}]])")
endfunction()

cmake_policy(POP)
