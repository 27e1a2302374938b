package org.prejni.tests.agent;

/**
 * Waits for the agent to come to the state that the argument names, which it does a moment after
 * its start. Prints that state if the agent is still in it a little later, or else the other.
 */
public final class GateState {
  private GateState() {}

  public static void main(String[] arguments) throws InterruptedException {
    while (!state().equals(arguments[0])) {
      Thread.sleep(10);
    }
    Thread.sleep(300);
    System.out.println("gate: " + state());
  }

  private static String state() {
    return (Probe.isUnfenced() ? "no fence" : "a fence")
        + (Probe.blocksReads() ? ", reads through JNI" : ", inline reads");
  }
}
