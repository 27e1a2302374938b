package org.prejni.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The layout of an OpenCL C struct. Immutable.
 *
 * <p>A path names a member as C does, as in {@code "body.mass"} or {@code "grid[1][2]"}. An index
 * also picks a vector's lane.
 */
public final class StructType {
  private static final Pattern NAME = Pattern.compile("[^.\\[\\]]+");
  private static final Pattern STEP = Pattern.compile("\\.(" + NAME + ")|\\[(\\d{1,9})]");

  /** The type of a member: numbers, a struct, or an array of {@code length} items. */
  record Shape(
      int size,
      int alignment,
      @Nullable DataType numbers,
      @Nullable StructType struct,
      @Nullable Shape item,
      int length) {
    static Shape of(DataType numbers) {
      ElementType element = Objects.requireNonNull(numbers.element());
      Shape lane = numbers.lanes() == 1 ? null : of(DataType.numbers(element, 1));
      return new Shape(numbers.size(), numbers.size(), numbers, null, lane, numbers.lanes());
    }

    static Shape of(StructType struct) {
      return new Shape(struct.size, struct.alignment, null, struct, null, 0);
    }
  }

  record Member(int offset, Shape shape) {}

  private final Map<String, Member> members;
  private final int size;
  private final int alignment;

  private StructType(Map<String, Member> members, int size, int alignment) {
    this.members = members;
    this.size = size;
    this.alignment = alignment;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Returns its {@code sizeof}, which is also the distance between two in an array. */
  public int size() {
    return size;
  }

  public int alignment() {
    return alignment;
  }

  public int offsetOf(String path) {
    return find(path).offset;
  }

  /** Returns a struct of zeros, with memory of its own. */
  public Struct newStruct() {
    return new Struct(this, allocate(1));
  }

  /** Returns an array of structs of zeros, in native byte order, as host data for any command. */
  public ByteBuffer allocate(int count) {
    if (count < 0 || count > Integer.MAX_VALUE / size) {
      throw new IllegalArgumentException(
          "a ByteBuffer holds 0 to "
              + Integer.MAX_VALUE / size
              + " of these structs, not "
              + count);
    }
    return ByteBuffer.allocate(count * size).order(ByteOrder.nativeOrder());
  }

  /** Returns a view of one struct of an array, which is the buffer's remaining bytes. */
  public Struct at(ByteBuffer array, int index) {
    int start = array.position() + Objects.checkIndex(index, array.remaining() / size) * size;
    return new Struct(this, array.slice(start, size).order(ByteOrder.nativeOrder()));
  }

  @Override
  public String toString() {
    return "struct of " + size + " bytes with " + members.keySet();
  }

  Member find(String path) {
    Member member = members.get(path);
    if (member != null) {
      return member;
    }
    member = new Member(0, Shape.of(this));
    Matcher step = STEP.matcher("." + path);
    for (int at = 0; at <= path.length(); at = step.end()) {
      Member next = step.region(at, path.length() + 1).lookingAt() ? enter(member, step) : null;
      if (next == null) {
        throw new IllegalArgumentException("there is no \"" + path + "\" in the " + this);
      }
      member = new Member(member.offset + next.offset, next.shape);
    }
    return member;
  }

  private static @Nullable Member enter(Member outer, Matcher step) {
    Shape shape = outer.shape;
    if (step.group(1) != null) {
      return shape.struct == null ? null : shape.struct.members.get(step.group(1));
    }
    int index = Integer.parseInt(step.group(2));
    return shape.item == null || index >= shape.length
        ? null
        : new Member(index * shape.item.size, shape.item);
  }

  /** Takes the members in the order of their declaration. Lengths make a member an array. */
  public static final class Builder {
    private final Map<String, Shape> shapes = new LinkedHashMap<>();
    private boolean isPacked;
    private int leastAlignment = 1;

    private Builder() {}

    public Builder scalar(String name, ElementType type, int... lengths) {
      return add(name, Shape.of(DataType.numbers(type, 1)), lengths);
    }

    public Builder vector(String name, ElementType type, int lanes, int... lengths) {
      return add(name, Shape.of(DataType.vector(type, lanes)), lengths);
    }

    public Builder struct(String name, StructType type, int... lengths) {
      return add(name, Shape.of(type), lengths);
    }

    /** For a struct with {@code __attribute__((packed))}. */
    public Builder packed() {
      isPacked = true;
      return this;
    }

    /** For a struct with {@code __attribute__((aligned(bytes)))}. */
    public Builder aligned(int bytes) {
      if (bytes < 1 || Integer.bitCount(bytes) != 1) {
        throw new IllegalArgumentException("an alignment is a power of two, not " + bytes);
      }
      leastAlignment = bytes;
      return this;
    }

    public StructType build() {
      if (shapes.isEmpty()) {
        throw new IllegalStateException("a struct needs one or more members");
      }
      Map<String, Member> members = new LinkedHashMap<>();
      int alignment = leastAlignment;
      int end = 0;
      for (Map.Entry<String, Shape> entry : shapes.entrySet()) {
        Shape shape = entry.getValue();
        int own = isPacked ? 1 : shape.alignment;
        int offset = roundUp(end, own);
        members.put(entry.getKey(), new Member(offset, shape));
        end = checkedSize((long) offset + shape.size);
        alignment = Math.max(alignment, own);
      }
      return new StructType(members, roundUp(end, alignment), alignment);
    }

    private Builder add(String name, Shape item, int[] lengths) {
      if (!NAME.matcher(name).matches() || shapes.containsKey(name)) {
        throw new IllegalArgumentException(
            "a member needs a name of its own, with no dot or bracket, not \"" + name + "\"");
      }
      Shape shape = item;
      for (int i = lengths.length - 1; i >= 0; i--) {
        if (lengths[i] < 1) {
          throw new IllegalArgumentException(
              name + " needs a length of 1 or more, not " + lengths[i]);
        }
        int size = checkedSize((long) lengths[i] * shape.size);
        shape = new Shape(size, shape.alignment, null, null, shape, lengths[i]);
      }
      shapes.put(name, shape);
      return this;
    }

    private static int roundUp(int offset, int alignment) {
      return checkedSize((long) offset + Math.floorMod(-offset, alignment));
    }

    private static int checkedSize(long size) {
      if (size > Integer.MAX_VALUE) {
        throw new IllegalArgumentException("a struct is under 2 GiB, not " + size + " bytes");
      }
      return (int) size;
    }
  }
}
