package org.prejni.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a class or member that native code uses. {@code prejni generate} gives it a handle, a keep
 * rule and an entry in the manifest, and declares the native methods of its class. A mark on a
 * class does not extend to its members.
 *
 * <p>The annotation is not needed at run time.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.CONSTRUCTOR})
public @interface UsedByNative {
  /**
   * Whether the library loads even if this is absent at run time. On a class, it covers the members
   * too.
   */
  boolean optional() default false;

  /** Whether this {@code long} instance field holds a C pointer, which is 0 once closed. */
  boolean peer() default false;

  /** What the use of a closed peer throws. It needs a constructor that takes a {@code String}. */
  Class<? extends Throwable> afterClose() default IllegalStateException.class;
}
