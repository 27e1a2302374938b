/** OpenCL 1.2 to 3.0. Start at {@link org.prejni.opencl.Context}. */
module org.prejni.opencl {
  requires org.prejni.dispatch;
  requires static org.jspecify;

  exports org.prejni.opencl;
}
