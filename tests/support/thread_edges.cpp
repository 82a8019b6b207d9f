// Debian's Qt is not built for the thread sanitizer, which therefore cannot see that a queued call or a thread pool
// orders what happens. In that build the linker puts these in between, and they tell it.

#include <QThread>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>

#include <thread>

using Slot = QtPrivate::QSlotObjectBase;

#define GS_INVOKE "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"
#define GS_START "_ZN11QThreadPool5startESt8functionIFvvEEi"
#define GS_WAIT "_ZN11QThreadPool11waitForDoneEi"
#define GS_END "_ZN11QThreadPoolD1Ev"
#define GS_JOIN "_ZN7QThread4waitE14QDeadlineTimer"

bool realInvoke(QObject*, Slot*, Qt::ConnectionType, void*) asm("__real_" GS_INVOKE);
bool toldInvoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result) asm("__wrap_" GS_INVOKE);
void realStart(QThreadPool*, std::function<void()>, int) asm("__real_" GS_START);
void toldStart(QThreadPool* pool, std::function<void()> work, int priority) asm("__wrap_" GS_START);
bool realWait(QThreadPool*, int) asm("__real_" GS_WAIT);
bool toldWait(QThreadPool* pool, int milliseconds) asm("__wrap_" GS_WAIT);
void realEnd(QThreadPool*) asm("__real_" GS_END);
void toldEnd(QThreadPool* pool) asm("__wrap_" GS_END);
bool realJoin(QThread*, QDeadlineTimer) asm("__real_" GS_JOIN);
bool toldJoin(QThread* thread, QDeadlineTimer deadline) asm("__wrap_" GS_JOIN);

bool toldInvoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result) {
    static char returned;
    const auto call = [=] {
        __tsan_acquire(slot);
        std::array arguments{result};
        slot->call(receiver, arguments.data());
        slot->destroyIfLastRef();
        __tsan_release(QThread::currentThread());
        if (type == Qt::BlockingQueuedConnection)
            __tsan_release(&returned);
    };
    auto* told = new QtPrivate::QFunctorSlotObjectWithNoArgs<std::decay_t<decltype(call)>, void>(call);
    __tsan_release(slot);
    const bool isInvoked = realInvoke(receiver, told, type, nullptr);
    if (type == Qt::BlockingQueuedConnection)
        __tsan_acquire(&returned);
    return isInvoked;
}

void toldStart(QThreadPool* pool, std::function<void()> work, int priority) {
    auto* kept = new std::function(std::move(work));
    __tsan_release(kept);
    const auto told = [pool, kept] {
        __tsan_acquire(kept);
        (*kept)();
        delete kept;
        __tsan_release(pool);
    };
    realStart(pool, told, priority);
}

bool toldWait(QThreadPool* pool, int milliseconds) {
    const bool isDone = realWait(pool, milliseconds);
    __tsan_acquire(pool);
    return isDone;
}

void toldEnd(QThreadPool* pool) {
    toldWait(pool, -1);
    realEnd(pool);
}

bool toldJoin(QThread* thread, QDeadlineTimer deadline) {
    const bool isDone = realJoin(thread, deadline);
    __tsan_acquire(thread);
    return isDone;
}

// Debian's oneTBB is not built for it either, so two plain threads share the work of core/base/parallel.h.
#define GS_CHUNKS "_ZN2gs12forEachChunkEllRKSt8functionIFvllEE"
#define GS_BOTH "_ZN2gs13runSideBySideERKSt8functionIFvvEES4_"

using Work = std::function<void()>;
using ChunkWork = std::function<void(std::int64_t, std::int64_t)>;
void runOnTwoThreads(const Work& first, const Work& second) asm("__wrap_" GS_BOTH);
void shareChunks(std::int64_t count, std::int64_t chunkSize, const ChunkWork& work) asm("__wrap_" GS_CHUNKS);

static std::exception_ptr failureOf(const Work& work) {
    try {
        work();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

// std::async would give the whole program this file's copy of shared_ptr's code, which the sanitizer cannot see into.
void runOnTwoThreads(const Work& first, const Work& second) {
    std::exception_ptr secondFailure;
    std::thread other([&] { secondFailure = failureOf(second); });
    const std::exception_ptr firstFailure = failureOf(first);
    other.join();
    if (firstFailure || secondFailure)
        std::rethrow_exception(firstFailure ? firstFailure : secondFailure);
}

void shareChunks(std::int64_t count, std::int64_t chunkSize, const ChunkWork& work) {
    const auto doEveryOtherChunk = [&](std::int64_t start) {
        for (std::int64_t begin = start; begin < count; begin += 2 * chunkSize)
            work(begin, std::min(count, begin + chunkSize));
    };
    if (count <= chunkSize)
        return doEveryOtherChunk(0);
    runOnTwoThreads([&] { doEveryOtherChunk(0); }, [&] { doEveryOtherChunk(chunkSize); });
}

// The sanitizer takes the clone with which QProcess starts a program for a fork, and loses track of its threads.
using ThreadMain = int (*)(void*);
int plainClone(ThreadMain, void*, int, void*, void*) asm("__clone");
int hiddenClone(ThreadMain run, void* stack, int flags, void* argument, void* handle) asm("clone");

int hiddenClone(ThreadMain run, void* stack, int flags, void* argument, void* handle) {
    return plainClone(run, stack, flags, argument, handle);
}
