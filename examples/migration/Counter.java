package com.example;

/** The Java half of before.c and after.c. The argument says which of them to load. */
public class Counter {
  private long total;

  native void add(byte[] amounts, int offset, int length);

  static native String title(String name);

  void onChange(long now) {
    System.out.println("changed to " + now);
  }

  /** Overrides the method, and hides the field with one of the same name and type. */
  private static final class Sub extends Counter {
    private long total;

    @Override
    void onChange(long now) {
      System.out.println("Sub changed to " + now);
    }
  }

  public static void main(String[] arguments) {
    System.loadLibrary(arguments.length == 0 ? "after" : arguments[0]);

    System.out.println(title("sheep"));
    byte[] amounts = {2, 1, 2, 7, -9};
    Counter counter = new Counter();
    counter.add(amounts, 0, 1);
    counter.add(amounts, 1, 2);
    for (int offset = 4; offset <= 5; offset++) {
      try {
        counter.add(amounts, offset, 1);
      } catch (ArithmeticException | IndexOutOfBoundsException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }

    Sub sub = new Sub();
    sub.add(amounts, 3, 1);
    System.out.println("Counter.total " + ((Counter) sub).total + ", Sub.total " + sub.total);
  }
}
