// Preloaded into every process of one mount namespace, it adds the seconds in a file to the time of
// day. It maps that file before the process confines itself, so it needs no system call later.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

namespace {

const volatile std::int64_t* offset = nullptr;

__attribute__((constructor)) void map_offset() {
    const int file = open("/etc/clock-offset", O_RDONLY | O_CLOEXEC);
    void* mapped = mmap(nullptr, sizeof(std::int64_t), PROT_READ, MAP_SHARED, file, 0);
    close(file);
    offset = mapped == MAP_FAILED ? nullptr : static_cast<std::int64_t*>(mapped);
}

}  // namespace

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
    static auto* const real =
        reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
    const int outcome = real(clock, time);
    if (outcome == 0 && clock == CLOCK_REALTIME && offset != nullptr) {
        time->tv_sec += *offset;
    }
    return outcome;
}
