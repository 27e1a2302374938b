/*
 * A libOpenCL.so.1 that passes calls on to the real ICD loader, fails the Nth with
 * CL_OUT_OF_HOST_MEMORY, and keeps the references that the binding holds in the ledger.
 */
#include "faults.h"

#include <dlfcn.h>
#include <string.h>

enum {
    OUT_OF_HOST_MEMORY = -6,
    NONE = -1
};

/* What a function's result, or its first argument, has to do with references. */
typedef enum {
    PLAIN,
    CREATES,
    RETAINS,
    RELEASES
} effect;

#define PARAMETERS                                                                                 \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k,        \
        word l, word m, word n

typedef word function(PARAMETERS);

static void *loader;

__attribute__((constructor)) static void open_loader(void) {
    loader = dlopen(ICD_LOADER, RTLD_NOW | RTLD_LOCAL);
}

static void give_up(const char *name, word object) {
    if (!faults_strike_out(FAULTS_CL_OBJECT, (void *)object, NULL)) {
        faults_complain("%s of what it does not hold", name);
    }
}

/* `error` and `event` are the indices of the parameters that receive those, or NONE. */
static word forward(const char *name, effect does, int error, int event, const word *w) {
    bool gives_pointer = error != NONE || does == CREATES;
    bool fails = faults_strike(name);
    /* Nobody can act on a release that fails, so it takes effect and then says that it failed. */
    if (fails && does != RELEASES) {
        if (error != NONE && w[error] != 0) {
            *(int32_t *)w[error] = OUT_OF_HOST_MEMORY;
        }
        return gives_pointer ? 0 : (word)OUT_OF_HOST_MEMORY;
    }
    if (does == RELEASES) {
        give_up(name, w[strcmp(name, "clSVMFree") == 0]);
    }
    word result = ((function *)dlsym(loader, name))(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                                                    w[8], w[9], w[10], w[11], w[12], w[13]);
    if (gives_pointer ? result != 0 : (int32_t)result == 0) {
        word made = does == CREATES ? result : does == RETAINS ? w[0] : 0;
        faults_enter(FAULTS_CL_OBJECT, (void *)made, 0, name);
        if (event != NONE && w[event] != 0) {
            faults_enter(FAULTS_CL_OBJECT, *(void **)w[event], 0, name);
        }
    }
    return fails ? (word)OUT_OF_HOST_MEMORY : result;
}

#define DEFINE(name, does, error, event)                                                           \
    FAULTS_API word name(PARAMETERS) {                                                             \
        return forward(#name, does, error, event,                                                  \
                       (word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n});                        \
    }
#define CALL(name) DEFINE(cl##name, PLAIN, NONE, NONE)
#define INFO(name) CALL(Get##name##Info)
#define CREATE(name, error) DEFINE(clCreate##name, CREATES, error, NONE)
#define ENQUEUE(name, event) DEFINE(clEnqueue##name, PLAIN, NONE, event)
#define COUNTED(name)                                                                              \
    DEFINE(clRetain##name, RETAINS, NONE, NONE) DEFINE(clRelease##name, RELEASES, NONE, NONE)

/* These cannot fail, or do not count their references. */
#define UNTOUCHED(name)                                                                            \
    FAULTS_API word cl##name(word a, word b) {                                                     \
        return ((word(*)(word, word))dlsym(loader, "cl" #name))(a, b);                             \
    }

/* clang-format off */
UNTOUCHED(GetExtensionFunctionAddressForPlatform) UNTOUCHED(RetainDevice) UNTOUCHED(ReleaseDevice)
CALL(GetPlatformIDs) CALL(GetDeviceIDs) CALL(CreateSubDevices) CALL(BuildProgram)
CALL(CompileProgram) CALL(Flush) CALL(Finish) CALL(WaitForEvents) CALL(SetKernelArg)
CALL(SetKernelArgSVMPointer) CALL(SetEventCallback) CALL(SetUserEventStatus)
CALL(SetContextDestructorCallback) CALL(SetMemObjectDestructorCallback)
CALL(GetSupportedImageFormats)
INFO(Platform) INFO(Device) INFO(Context) INFO(CommandQueue) INFO(MemObject) INFO(Image)
INFO(Sampler) INFO(Program) INFO(ProgramBuild) INFO(Kernel) INFO(KernelArg) INFO(KernelWorkGroup)
INFO(Event) INFO(EventProfiling)
CREATE(Context, 5) CREATE(CommandQueue, 3) CREATE(CommandQueueWithProperties, 3) CREATE(Buffer, 4)
CREATE(SubBuffer, 4) CREATE(Image, 5) CREATE(Sampler, 4) CREATE(ProgramWithSource, 4)
CREATE(ProgramWithBinary, 6) CREATE(ProgramWithIL, 3) CREATE(Kernel, 2) CREATE(UserEvent, 1)
DEFINE(clLinkProgram, CREATES, 8, NONE)
DEFINE(clSVMAlloc, CREATES, NONE, NONE) DEFINE(clSVMFree, RELEASES, NONE, NONE)
COUNTED(Context) COUNTED(CommandQueue) COUNTED(MemObject) COUNTED(Sampler) COUNTED(Program)
COUNTED(Kernel) COUNTED(Event)
ENQUEUE(ReadBuffer, 8) ENQUEUE(WriteBuffer, 8) ENQUEUE(CopyBuffer, 8) ENQUEUE(FillBuffer, 8)
ENQUEUE(ReadBufferRect, 13) ENQUEUE(WriteBufferRect, 13) ENQUEUE(CopyBufferRect, 12)
ENQUEUE(ReadImage, 10) ENQUEUE(WriteImage, 10) ENQUEUE(CopyImage, 8) ENQUEUE(FillImage, 7)
ENQUEUE(CopyImageToBuffer, 8) ENQUEUE(CopyBufferToImage, 8)
DEFINE(clEnqueueMapBuffer, PLAIN, 9, 8) DEFINE(clEnqueueMapImage, PLAIN, 11, 10)
ENQUEUE(UnmapMemObject, 5)
ENQUEUE(NDRangeKernel, 8) ENQUEUE(NativeKernel, 9)
ENQUEUE(MarkerWithWaitList, 3) ENQUEUE(BarrierWithWaitList, 3)
ENQUEUE(SVMFree, 7) ENQUEUE(SVMMemcpy, 7) ENQUEUE(SVMMemFill, 7) ENQUEUE(SVMMap, 7)
ENQUEUE(SVMUnmap, 4)
