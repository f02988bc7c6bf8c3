// An Oclgrind plugin that appends a line of JSON for each launch to the file $LAUNCH_LOG, with the
// launch's loads from each buffer.
//
// oclgrind --inst-counts is not enough. It gives no size for the copy of a struct or a union, and
// only the total size of the other loads.
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>

#include <algorithm>
#include <fstream>
#include <mutex>

// This is in the LLVM that Oclgrind has loaded.
extern "C" void LLVMParseCommandLineOptions(int count, const char *const *words, const char *about);

namespace {
using namespace oclgrind;

constexpr size_t WIDE_BYTES = 16;

struct Loads {
    size_t count = 0;
    size_t bytes = 0;
    size_t wide_bytes = 0;

    void add(const Loads &more) {
        count += more.count;
        bytes += more.bytes;
        wide_bytes += more.wide_bytes;
    }
};

// A thread runs one work-group at a time, so these need no lock.
thread_local std::map<size_t, Loads> group_loads_by_buffer;
thread_local std::unordered_map<const WorkItem *, size_t> group_loads_by_item;

class LoadCounter : public Plugin {
  public:
    explicit LoadCounter(const Context *context) : Plugin(context) {}

    void memoryLoad(const Memory *memory, const WorkItem *item, size_t address,
                    size_t size) override {
        if (memory->getAddressSpace() != AddrSpaceGlobal)
            return;
        const bool is_wide = size % WIDE_BYTES == 0 && address % WIDE_BYTES == 0;
        group_loads_by_buffer[memory->extractBuffer(address)].add({1, size, is_wide ? size : 0});
        if (item)
            group_loads_by_item[item]++;
    }

    // This is a load by async_work_group_copy.
    void memoryLoad(const Memory *memory, const WorkGroup *, size_t address, size_t size) override {
        memoryLoad(memory, static_cast<const WorkItem *>(nullptr), address, size);
    }

    void memoryAtomicLoad(const Memory *memory, const WorkItem *item, AtomicOp, size_t address,
                          size_t size) override {
        memoryLoad(memory, item, address, size);
    }

    void workGroupComplete(const WorkGroup *) override {
        const std::lock_guard<std::mutex> guard(lock);
        for (const auto &[buffer, loads] : group_loads_by_buffer)
            loads_by_buffer[buffer].add(loads);
        for (const auto &[item, count] : group_loads_by_item)
            most_loads_by_an_item = std::max(most_loads_by_an_item, count);
        group_loads_by_buffer.clear();
        group_loads_by_item.clear();
    }

    void kernelEnd(const KernelInvocation *) override {
        std::ofstream log(getenv("LAUNCH_LOG"), std::ios::app);
        log << R"({"most_loads_by_an_item": )" << most_loads_by_an_item << R"(, "loads": [)";
        const char *separator = "";
        for (const auto &[buffer, loads] : loads_by_buffer) {
            log << separator << R"({"buffer": )" << buffer << R"(, "count": )" << loads.count
                << R"(, "bytes": )" << loads.bytes << R"(, "wide_bytes": )" << loads.wide_bytes
                << "}";
            separator = ", ";
        }
        log << "]}\n";
        loads_by_buffer.clear();
        most_loads_by_an_item = 0;
    }

  private:
    std::mutex lock;
    std::map<size_t, Loads> loads_by_buffer;
    size_t most_loads_by_an_item = 0;
};

// For Oclgrind's target alone, LLVM splits a vector's load if each lane is then used by itself.
// ci/gpu-code checks that the GPUs' compilers keep such a load whole.
void keep_vector_loads_whole() {
    const char *const words[] = {"oclgrind", "-disable-vector-combine"};
    LLVMParseCommandLineOptions(std::size(words), words, "");
}

std::map<Context *, LoadCounter> counters;
} // namespace

extern "C" bool initializePlugins(Context *context) {
    static std::once_flag once;
    std::call_once(once, keep_vector_loads_whole);
    context->registerPlugin(&counters.try_emplace(context, context).first->second);
    return true;
}

extern "C" void releasePlugins(Context *context) {
    context->unregisterPlugin(&counters.at(context));
    counters.erase(context);
}
