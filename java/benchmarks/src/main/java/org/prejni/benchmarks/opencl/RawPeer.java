package org.prejni.benchmarks.opencl;

import org.prejni.opencl.DeviceBuffer;

/** A peer whose handles are plain words. */
abstract class RawPeer extends Peer {
  long queue;
  long device;
  long kernel;
  long[] outs;
  long[] ins;

  @Override
  protected void open() {
    queue = fixture.queue.handle();
    device = fixture.device.handle();
    outs = fixture.outs.stream().mapToLong(DeviceBuffer::handle).toArray();
    ins = fixture.ins.stream().mapToLong(DeviceBuffer::handle).toArray();
  }

  @Override
  public void use(long handle) {
    kernel = handle;
  }
}
