#include "replacement.hpp"

#include <array>
#include <cstdio>
#include <random>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>

#if defined(_WIN32)
#include <io.h>

// <windows.h> would bring thousands of macros.
extern "C" {
__declspec(dllimport) int __stdcall MoveFileExA(const char* from, const char* to, unsigned long flags);
__declspec(dllimport) unsigned long __stdcall GetFinalPathNameByHandleA(void* file, char* path, unsigned long size,
                                                                        unsigned long flags);
}
#else
#include <unistd.h>
#endif

namespace cxxray::detail {
namespace {

constexpr std::size_t longest_path = 4096;

#if defined(_WIN32)

std::string behind_links(const std::string& path) {
    const int file = ::_open(path.c_str(), _O_RDONLY);
    if (file < 0) {
        return path;
    }
    std::array<char, longest_path> name{};
    const std::size_t length =
        ::GetFinalPathNameByHandleA(reinterpret_cast<void*>(::_get_osfhandle(file)), name.data(), longest_path, 0);
    ::_close(file);
    return length == 0 || length >= name.size() ? path : name.data();
}

int create_draft(const std::string& path, bool /*is_private*/) {
    return ::_open(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL, _S_IREAD | _S_IWRITE);
}

void close_draft(int draft) { ::_close(draft); }

bool settle_draft(int draft, const std::string& /*target*/) { return ::_commit(draft) == 0; }

bool move_over(const std::string& from, const std::string& to) {
    constexpr unsigned long replace_existing = 1;
    constexpr unsigned long write_through = 8;
    errno = EACCES;
    return ::MoveFileExA(from.c_str(), to.c_str(), replace_existing | write_through) != 0;
}

#else

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

/// The last link may lead to a file that is not there yet.
std::string behind_links(std::string path) {
    constexpr int most_links = 40;
    for (int count = 0; count < most_links; ++count) {
        std::array<char, longest_path> link{};
        if (::readlink(path.c_str(), link.data(), link.size() - 1) <= 0) {
            return path;
        }
        path = (link.front() == '/' ? "" : folder_of(path)) + link.data();
    }
    errno = ELOOP;
    throw file_error("write", path);
}

int create_draft(const std::string& path, bool is_private) {
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
}

void close_draft(int draft) { ::close(draft); }

bool settle_draft(int draft, const std::string& target) {
    if (struct stat old = {}; ::stat(target.c_str(), &old) == 0) {
        // The group's rights must not pass to another group.
        const bool keeps_group =
            ::fchown(draft, old.st_uid, old.st_gid) == 0 || ::fchown(draft, static_cast<uid_t>(-1), old.st_gid) == 0;
        // A file system that has no modes refuses this, and then there is none to keep.
        ::fchmod(draft, old.st_mode & (keeps_group ? 0777U : 0707U));
    }
    return ::fsync(draft) == 0 || errno == EINVAL;
}

bool move_over(const std::string& from, const std::string& to) {
    if (std::rename(from.c_str(), to.c_str()) != 0) {
        return false;
    }
    // The new name lasts only once its folder is synced, which not every file system allows.
    if (const int folder = ::open((folder_of(to) + ".").c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
        ::fsync(folder);
        ::close(folder);
    }
    return true;
}

#endif

} // namespace

Replacement::Replacement(const std::string& path) : given_(path), target_(path), draft_(path) {
    struct stat old = {};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (exists && (old.st_mode & S_IFMT) != S_IFREG) {
        return;
    }
    target_ = behind_links(path);
    draft_ = target_ + "." + std::to_string(std::random_device()()) + ".partial";
    descriptor_ = create_draft(draft_, exists);
    if (descriptor_ < 0) {
        throw file_error("write", given_);
    }
}

Replacement::~Replacement() {
    if (descriptor_ >= 0) {
        close_draft(descriptor_);
    }
    if (draft_ != target_) {
        static_cast<void>(std::remove(draft_.c_str()));
    }
}

void Replacement::commit() {
    if (descriptor_ < 0) {
        return;
    }
    if (!settle_draft(descriptor_, target_)) {
        throw file_error("write", given_);
    }
    close_draft(std::exchange(descriptor_, -1));
    if (!move_over(draft_, target_)) {
        throw file_error("write", given_);
    }
    draft_ = target_;
}

} // namespace cxxray::detail
