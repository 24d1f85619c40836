// A stand-in for libcuda, with the calls that ngari makes. It runs the kernels' source, not their
// PTX.

#include "threads.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "../kernels/all.cu"

namespace {

enum Result {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
    WHILE_CAPTURING = 900
};

using Work = std::function<void()>;
using Graph = std::vector<Work>;

// Copies a kernel's argument, as a launch does.
using Binder = std::function<Work(const void*)>;

template <class Argument>
Binder binder(void (*kernel)(Argument)) {
    return [kernel](const void* from) -> Work {
        Argument argument{};
        std::memcpy(&argument, from, sizeof argument);
        return [kernel, argument] { kernel(argument); };
    };
}

#define NAMED(kernel) {#kernel, binder(kernel)}

const std::map<std::string, Binder> KERNELS = {
    NAMED(embed),         NAMED(matvec),         NAMED(encode),         NAMED(matmul_many),
    NAMED(matmul_few),    NAMED(turn),           NAMED(attend_many_64), NAMED(attend_many_128),
    NAMED(attend_few_64), NAMED(attend_few_128), NAMED(sample),         NAMED(sweep),
};

constexpr size_t MEMORY = 8ULL << 30;

std::mutex one_kernel_at_a_time;
thread_local Graph* captured = nullptr;

Result outside_capture(const Work& work) {
    if (captured != nullptr) return WHILE_CAPTURING;
    work();
    return SUCCESS;
}

// Sampling faults while a file "fault" lies beside this library, so that a test can see what
// follows.
bool faults(const Binder* function) {
    Dl_info library{};
    return function == &KERNELS.at("sample") && dladdr(&KERNELS, &library) != 0 &&
           std::filesystem::exists(
               std::filesystem::path(library.dli_fname).replace_filename("fault"));
}

}  // namespace

#define HANDLE(name)                        \
    extern "C" Result name(void** handle) { \
        *handle = &one_kernel_at_a_time;    \
        return SUCCESS;                     \
    }
#define NOTHING(name) \
    extern "C" Result name() { return SUCCESS; }

HANDLE(cuDevicePrimaryCtxRetain)
HANDLE(cuStreamCreate)
HANDLE(cuModuleLoadData)
NOTHING(cuInit)
NOTHING(cuCtxSetCurrent)
NOTHING(cuDevicePrimaryCtxRelease_v2)
NOTHING(cuStreamDestroy_v2)
NOTHING(cuModuleUnload)

extern "C" {

Result cuDeviceGet(int* device) {
    *device = 0;
    return SUCCESS;
}

Result cuDeviceGetName(char* name, int length) {
    std::snprintf(name, length, "Simulated GPU");
    return SUCCESS;
}

// Three multiprocessors, compute capability 8.7, and memory that it shares with the processor.
Result cuDeviceGetAttribute(int* value, int attribute) {
    *value = std::map<int, int>{{16, 3}, {18, 1}, {75, 8}, {76, 7}}.at(attribute);
    return SUCCESS;
}

Result cuMemGetInfo_v2(size_t* free, size_t* total) {
    *free = *total = MEMORY;
    return SUCCESS;
}

Result cuMemAlloc_v2(void** memory, size_t size) {
    if (size > MEMORY) return OUT_OF_MEMORY;
    *memory = std::memset(std::aligned_alloc(256, size), 0xff, size);
    return SUCCESS;
}

Result cuMemFree_v2(void* memory) {
    std::free(memory);
    return SUCCESS;
}

Result cuMemsetD8Async(void* to, unsigned char byte, size_t size) {
    return outside_capture([&] { std::memset(to, byte, size); });
}

Result cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t size) {
    return outside_capture([&] { std::memcpy(to, from, size); });
}

Result cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t size) {
    return cuMemcpyHtoDAsync_v2(to, from, size);
}

Result cuStreamSynchronize() {
    return outside_capture([] {});
}

Result cuModuleGetFunction(const Binder** function, void* /*module*/, const char* name) {
    if (KERNELS.count(name) == 0) return NOT_FOUND;
    *function = &KERNELS.at(name);
    return SUCCESS;
}

Result cuLaunchKernel(const Binder* function, unsigned x, unsigned y, unsigned z, unsigned size,
                      unsigned size_y, unsigned size_z, unsigned shared, void* /*stream*/,
                      void** arguments) {
    if (x == 0 || y == 0 || y > 65535 || z * size_y * size_z != 1 || shared > 45 << 10)
        return INVALID_VALUE;
    if (faults(function)) return ILLEGAL_ADDRESS;
    const Work launch = [=, kernel = (*function)(arguments[0])] {
        const std::scoped_lock lock(one_kernel_at_a_time);
        threads::kernel = kernel;
        gridDim = uint2{x, y};
        for (unsigned number = 0; number < x * y; number++) {
            blockIdx = uint2{number % x, number / x};
            threads::run_block(size, shared);
        }
    };
    captured != nullptr ? captured->push_back(launch) : launch();
    return SUCCESS;
}

Result cuStreamBeginCapture_v2() {
    return outside_capture([] { captured = new Graph; });
}

Result cuStreamEndCapture(void* /*stream*/, Graph** graph) {
    *graph = captured;
    captured = nullptr;
    return SUCCESS;
}

Result cuGraphInstantiateWithFlags(Graph** ready, const Graph* graph) {
    *ready = new Graph(*graph);
    return SUCCESS;
}

Result cuGraphLaunch(const Graph* graph) {
    for (const Work& launch : *graph) launch();
    return SUCCESS;
}

Result cuGraphDestroy(Graph* graph) {
    delete graph;
    return SUCCESS;
}
Result cuGraphExecDestroy(Graph* graph) { return cuGraphDestroy(graph); }
}
