/* The calls with which Trick's models allocate, for C and C++. They use the newest cxxray::Manager. */
#ifndef CXXRAY_TRICK_MEMORYMANAGER_C_INTF_H
#define CXXRAY_TRICK_MEMORYMANAGER_C_INTF_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this is C too. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime defines only these, so that a program can link with Trick too. Each takes an address or a name. */
void* cxxray_trick_declare(void* existing, const char* declaration, int rank, const int* lengths);
void* cxxray_trick_declare_typed(void* existing, const char* type, int stars, const char* name, int rank,
                                 const int* lengths);
void* cxxray_trick_resize(void* address, const char* name, int length);
char* cxxray_trick_copy_string(const char* text);
int cxxray_trick_exists(const void* address, const char* name);
int cxxray_trick_clear(void* address, const char* name);
int cxxray_trick_delete(void* address, const char* name);
int cxxray_trick_count(const void* address, int is_from_start);
int cxxray_trick_write(const char* path);
int cxxray_trick_read(const char* path, const char* text);

#ifdef __cplusplus
}
#endif

#ifndef CXXRAY_WITHOUT_TRICK_NAMES

typedef enum {
    TRICK_VOID,
    TRICK_CHARACTER,
    TRICK_UNSIGNED_CHARACTER,
    TRICK_STRING,
    TRICK_SHORT,
    TRICK_UNSIGNED_SHORT,
    TRICK_INTEGER,
    TRICK_UNSIGNED_INTEGER,
    TRICK_LONG,
    TRICK_UNSIGNED_LONG,
    TRICK_FLOAT,
    TRICK_DOUBLE,
    TRICK_LONG_LONG,
    TRICK_UNSIGNED_LONG_LONG,
    TRICK_BOOLEAN,
    TRICK_WCHAR,
    TRICK_ENUMERATED,
    TRICK_STRUCTURED
} TRICK_TYPE;

static inline const char* cxxray_trick_type_name(TRICK_TYPE type, const char* class_name) {
    static const char* const names[] = {
        "void",         "char",   "unsigned char", "std::string", "short",  "unsigned short", "int",
        "unsigned int", "long",   "unsigned long", "float",       "double", "long long",      "unsigned long long",
        "bool",         "wchar_t"};
    return type < TRICK_ENUMERATED ? names[type] : class_name;
}

static inline void* TMM_declare_var_s(const char* declaration) {
    return cxxray_trick_declare(NULL, declaration, 0, NULL);
}
static inline void* TMM_declare_var_1d(const char* element, int length) {
    return cxxray_trick_declare(NULL, element, 1, &length);
}
static inline void* alloc_type(int length, const char* element) { return TMM_declare_var_1d(element, length); }
static inline void* TMM_declare_var(TRICK_TYPE type, const char* class_name, int stars, const char* name, int rank,
                                    const int* lengths) {
    return cxxray_trick_declare_typed(NULL, cxxray_trick_type_name(type, class_name), stars, name, rank, lengths);
}
static inline void* TMM_declare_ext_var_s(void* address, const char* declaration) {
    return cxxray_trick_declare(address, declaration, 0, NULL);
}
static inline void* TMM_declare_ext_var_1d(void* address, const char* element, int length) {
    return cxxray_trick_declare(address, element, 1, &length);
}
static inline void* TMM_declare_ext_var(void* address, TRICK_TYPE type, const char* class_name, int stars,
                                        const char* name, int rank, const int* lengths) {
    return cxxray_trick_declare_typed(address, cxxray_trick_type_name(type, class_name), stars, name, rank, lengths);
}
static inline void* TMM_resize_array_1d_a(void* address, int length) {
    return cxxray_trick_resize(address, NULL, length);
}
static inline void* TMM_resize_array_1d_n(const char* name, int length) {
    return cxxray_trick_resize(NULL, name, length);
}
static inline char* TMM_strdup(const char* text) { return cxxray_trick_copy_string(text); }
static inline int TMM_var_exists(const char* name) { return cxxray_trick_exists(NULL, name); }
static inline int TMM_is_alloced(const void* address) { return cxxray_trick_exists(address, NULL); }
static inline int TMM_clear_var_a(void* address) { return cxxray_trick_clear(address, NULL); }
static inline int TMM_clear_var_n(const char* name) { return cxxray_trick_clear(NULL, name); }
static inline int TMM_delete_var_a(void* address) { return cxxray_trick_delete(address, NULL); }
static inline int TMM_delete_var_n(const char* name) { return cxxray_trick_delete(NULL, name); }
static inline int TMM_delete_extern_var_a(void* address) { return cxxray_trick_delete(address, NULL); }
static inline int TMM_delete_extern_var_n(const char* name) { return cxxray_trick_delete(NULL, name); }
static inline int get_size(const void* address) { return cxxray_trick_count(address, 1); }
static inline int get_truncated_size(const void* address) { return cxxray_trick_count(address, 0); }
static inline int TMM_write_checkpoint(const char* path) { return cxxray_trick_write(path); }
static inline int TMM_read_checkpoint(const char* path) { return cxxray_trick_read(path, NULL); }
static inline int TMM_read_checkpoint_from_string(const char* text) { return cxxray_trick_read(NULL, text); }

#define mm_alloc(type, length) ((type*)TMM_declare_var_1d(#type, (length)))
#define mm_free TMM_delete_var_a

#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
