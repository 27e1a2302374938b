package org.prejni.benchmarks;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Native;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.opencl.Pfn_notify__cl_event_int_Pointer;
import org.bytedeco.opencl._cl_event;
import org.bytedeco.opencl.global.OpenCL;
import org.jocl.CL;
import org.jocl.cl_event;
import org.lwjgl.opencl.CLEventCallback;
import org.prejni.benchmarks.opencl.JoclTransfers;

/** The peers' event callbacks. Each route keeps its callback object alive. */
final class PeerCallbacks {
  /** JNA's form of the callback, with words for the pointers so that it allocates no wrappers. */
  public interface JnaEventCallback extends Callback {
    void invoke(long event, int status, long userData);
  }

  private static final class Address extends Pointer {
    Address(long value) {
      address = value;
    }
  }

  private PeerCallbacks() {}

  /** A libffi closure over JNI, and from JDK 25 an FFM stub. */
  static CallbackRoute lwjgl3() {
    CLEventCallback callback =
        CLEventCallback.create((event, status, userData) -> Arrivals.add(event, status));
    return () -> CallingThreads.add(callback.address(), 0);
  }

  static CallbackRoute javaCpp() {
    _cl_event target = new _cl_event(new Address(CallingThreads.event()));
    Pfn_notify__cl_event_int_Pointer callback =
        new Pfn_notify__cl_event_int_Pointer() {
          @Override
          public void call(_cl_event event, int status, Pointer userData) {
            Arrivals.add(event.address(), status);
          }
        };
    return () -> Work.check(0, OpenCL.clSetEventCallback(target, CL.CL_RUNNING, callback, null));
  }

  /** Its native callback attaches and detaches the thread, and frees its user data. */
  static CallbackRoute jocl() {
    cl_event target = JoclTransfers.wrap(new cl_event(), CallingThreads.event());
    return new CallbackRoute() {
      @Override
      public void register() {
        Work.check(
            0,
            CL.clSetEventCallback(
                target,
                CL.CL_RUNNING,
                (event, status, userData) -> Arrivals.add(event.getNativePointer(), status),
                null));
      }

      @Override
      public boolean isOneShot() {
        return true;
      }
    };
  }

  /** The initializer keeps the thread attached, as a daemon. */
  static CallbackRoute jna() {
    JnaEventCallback callback = (event, status, userData) -> Arrivals.add(event, status);
    Native.setCallbackThreadInitializer(callback, new CallbackThreadInitializer(true, false));
    return () ->
        CallingThreads.add(
            com.sun.jna.Pointer.nativeValue(CallbackReference.getFunctionPointer(callback)), 0);
  }

  /** A bare upcall stub to a static method, which does not even catch exceptions. */
  static CallbackRoute ffm() {
    try {
      long stub =
          Foreign.upcallStub(
              MethodHandles.lookup()
                  .findStatic(
                      PeerCallbacks.class,
                      "onEvent",
                      MethodType.methodType(void.class, long.class, int.class, long.class)),
              "JIJ");
      return () -> CallingThreads.add(stub, 0);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("unused")
  private static void onEvent(long event, int status, long userData) {
    Arrivals.add(event, status);
  }
}
