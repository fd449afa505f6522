package jrun.pmi.pmix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import jrun.linux.Libc;

/** Loads libpmix, calls its functions, and makes C function pointers through which it can call Java. */
public final class Libpmix {
    static final int SUCCESS = 0;
    static final int ERROR = -1;
    static final int TIMEOUT = -24;
    static final int UNREACHABLE = -25;
    static final int NOT_FOUND = -46;
    static final int NOT_SUPPORTED = -47;
    static final int DUPLICATE_KEY = -53;
    static final int OPERATION_SUCCEEDED = -157;

    private static final int RTLD_NOW = 2;
    private static final int RTLD_GLOBAL = 0x100;
    private static final int MOST_ARGUMENTS = 9;

    private final long handle;

    /** libpmix cannot be used; the message says why. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        Failure(String reason) {
            super(reason);
        }
    }

    /** A function that libpmix calls. As in {@link Libc}, one signature serves all: extra arguments hold rubbish. */
    interface Upcall {
        long call(long[] arguments);
    }

    /** {@code file} is a path, or a name for the dynamic loader to find. */
    public Libpmix(String file) {
        // Looked up first, because a lookup would clear the error.
        MemorySegment lastError = libc("dlerror");
        try (var memory = new CMemory()) {
            // Global, because libpmix's plugins may rely on its symbols being there.
            handle = Libc.invoke(libc("dlopen"), memory.string(file), RTLD_NOW | RTLD_GLOBAL);
        }
        if (handle == 0) {
            throw new Failure(CMemory.stringAt(Libc.invoke(lastError)));
        }
        function("PMIx_server_init");
    }

    static MemorySegment libc(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** Gives a C function pointer that is valid for the life of the process. The upcall must not throw. */
    static long pointerTo(Upcall upcall) {
        var arguments = new MemoryLayout[MOST_ARGUMENTS];
        Arrays.fill(arguments, JAVA_LONG);
        try {
            MethodHandle target = MethodHandles.lookup()
                    .findVirtual(Upcall.class, "call", MethodType.methodType(long.class, long[].class))
                    .bindTo(upcall)
                    .asCollector(long[].class, MOST_ARGUMENTS);
            return Linker.nativeLinker()
                    .upcallStub(target, FunctionDescriptor.of(JAVA_LONG, arguments), Arena.global())
                    .address();
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("cannot link an upcall", impossible);
        }
    }

    /** Calls one of the completion functions that libpmix passes to an upcall. */
    static void callBack(long function, long... arguments) {
        if (function != 0) {
            Libc.invoke(MemorySegment.ofAddress(function), arguments);
        }
    }

    String version() {
        return CMemory.stringAt(call("PMIx_Get_version"));
    }

    long call(String name, long... arguments) {
        return Libc.invoke(function(name), arguments);
    }

    void require(String name, long... arguments) {
        int status = (int) call(name, arguments);
        if (status != SUCCESS && status != OPERATION_SUCCEEDED) {
            throw new Failure(
                    name + " failed with " + CMemory.stringAt(call("PMIx_Error_string", status)) + " in " + version());
        }
    }

    private MemorySegment function(String name) {
        try (var memory = new CMemory()) {
            long address = Libc.invoke(libc("dlsym"), handle, memory.string(name));
            if (address == 0) {
                throw new Failure("the library has no " + name);
            }
            return MemorySegment.ofAddress(address);
        }
    }
}
