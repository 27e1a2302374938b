package org.prejni.opencl.internal.driver;

/** A command's execution status, and the error codes that the binding gives or acts on. */
public final class Status {
  public static final int QUEUED = 3;
  public static final int SUBMITTED = 2;
  public static final int RUNNING = 1;
  public static final int COMPLETE = 0;
  public static final int MEM_OBJECT_ALLOCATION_FAILURE = -4;
  public static final int OUT_OF_HOST_MEMORY = -6;
  public static final int PROFILING_INFO_NOT_AVAILABLE = -7;
  public static final int WAIT_LIST_FAILED = -14;
  public static final int INVALID_CONTEXT = -34;
  public static final int INVALID_EVENT = -58;
  public static final int INVALID_OPERATION = -59;

  private Status() {}
}
