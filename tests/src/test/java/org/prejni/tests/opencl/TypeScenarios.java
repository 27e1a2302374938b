package org.prejni.tests.opencl;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.prejni.opencl.Arguments;
import org.prejni.opencl.BuildException;
import org.prejni.opencl.DeviceBuffer;
import org.prejni.opencl.ElementType;
import org.prejni.opencl.Half;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Program;
import org.prejni.opencl.Range;
import org.prejni.opencl.Struct;
import org.prejni.opencl.StructType;
import org.prejni.opencl.Value;

/** An argument or a pattern either arrives with its value, or is refused by name. */
final class TypeScenarios extends Scenarios {
  private static final Range ONE = Range.of(1);
  private static final Class<IllegalArgumentException> BAD = IllegalArgumentException.class;
  private static final String SCALE = "kernel void scale(global real *x, real by) { *x *= by; }";

  private static Value zeros(int size) {
    return Value.struct(ByteBuffer.allocate(size));
  }

  private static void refuses(Kernel kernel, int index, Object value, String... words) {
    refused(BAD, () -> kernel.arguments().set(index, value), "argument " + index);
    refused(BAD, () -> kernel.arguments().set(index, value), words);
  }

  private void assertScalesFloats(Kernel scale) {
    refuses(scale, 1, 2, "real by", "Integer 2", "Float");
    refuses(scale, 0, new int[1], "real* x", "int[]", "float");
    float[] x = {3};
    queue.launch(scale, ONE, x, 2f).await();
    assertEquals(6, x[0]);
  }

  public void typedefsEnumsAndStructsAreLookedThrough() {
    // Macros that come later, and a last line that runs on, change nothing.
    String source =
        """
        typedef REAL real;
        typedef real float32;
        typedef float3 point;
        typedef uchar flag;
        typedef enum { LOW, HIGH } level;
        enum side { LEFT, RIGHT };
        typedef struct { float re, im; } pair;
        struct big { int words[75]; };
        typedef struct never_defined opaque;
        kernel void every(global real *out, float32 r, point p, flag f, level l, enum side s, pair c,
                        struct big b, global opaque *o) {
          out[0] = r; out[1] = p.z; out[2] = f; out[3] = l; out[4] = s; out[5] = c.im;
          out[6] = b.words[74];
        }
        #define float32 int
        #define float int
        // \\\
        """;
    Kernel all = context.build(source, "-D REAL=float").kernel("every");
    refuses(all, 0, context.newBuffer(new int[7]), "real* out", "(int)", "ElementType.FLOAT");
    refuses(all, 1, 2, "float32 r", "Integer 2", "Float");
    refuses(all, 1, 2.0, "Double 2.0");
    refuses(all, 2, Value.ints(1, 2, 3), "int3", "3 float lanes");
    refuses(all, 2, Value.floats(1, 2, 3, 4), "float4");
    refuses(all, 2, 1f, "Float 1.0");
    refuses(all, 3, 1, "Byte or Boolean");
    refuses(all, 4, 1f, "level l", "Integer");
    refuses(all, 5, 1L, "Integer");
    refuses(all, 6, 1.0, "pair c", "struct of 8 bytes");
    refuses(all, 6, zeros(12), "struct of 12 bytes", "struct of 8 bytes");
    refuses(all, 6, Value.floats(1, 2, 3, 4), "struct of 8 bytes");
    refuses(all, 7, zeros(296), "struct of 300 bytes");

    ByteBuffer big = ByteBuffer.allocate(300).order(ByteOrder.nativeOrder()).putInt(296, 9);
    ByteBuffer raw = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder()).putFloat(0, 2);
    float[] out = new float[7];
    Arguments arguments = all.arguments().set(0, out).set(2, Value.floats(1, 2, 3)).set(3, true);
    arguments.set(4, 1).set(5, 1).set(6, Value.floats(4, 5)).set(7, Value.struct(big));
    for (Object two : List.of(2f, Value.struct(raw))) {
      queue.launch(arguments.set(1, two).set(8, new long[1]), ONE).await();
      assertArrayEquals(new float[] {2, 3, 1, 1, 1, 5, 9}, out);
    }
  }

  public void aTypedefOfDoubleIsKnown() {
    assumeTrue(context.device().extensions().contains("cl_khr_fp64"));
    Kernel scale = context.build("typedef double real;" + SCALE).kernel("scale");
    refuses(scale, 1, 2L, "Double");
    double[] x = {0.1};
    queue.launch(scale, ONE, x, 2.0).await();
    assertEquals(0.2, x[0]);
  }

  public void typedefsOfImagesAndSamplersTakeNoBufferOrNumber() {
    assumeTrue(context.device().supportsImages());
    String source =
        """
        typedef sampler_t how;
        typedef read_only image2d_t picture;
        kernel void pick(global float4 *out, picture from, how with) {
          *out = read_imagef(from, with, (int2)(0, 0));
        }
        """;
    Kernel pick = context.build(source).kernel("pick");
    refuses(pick, 1, context.newBuffer(16), "picture from", "no typedef");
    refuses(pick, 2, 1L, "how with", "no typedef");
  }

  public void includedTypesAreKnownAfterTheirFileHasGone() throws IOException {
    Path folder = Files.createTempDirectory("include");
    Path header = Files.writeString(folder.resolve("real.h"), "typedef float real;");
    Program program = context.build("#include \"real.h\"\n" + SCALE, "-Werror -I " + folder);
    Files.delete(header);
    Files.delete(folder);
    assertScalesFloats(program.kernel("scale"));
    assertEquals(List.of("scale"), program.kernelNames());
  }

  public void eachPartOfALinkHasItsOwnTypedefs() {
    String other =
        """
        typedef int real; // Not as for scale().
        kernel void count(global real *x, real by) { *x += by; }
        """;
    Program linked;
    try (Program ints = context.source(other).compile();
        Program floats = context.source("typedef float real;" + SCALE).compile()) {
      linked = context.link(ints, floats).build();
    }
    assertScalesFloats(linked.kernel("scale"));
    refuses(linked.kernel("count"), 1, 2f, "Integer");
  }

  public void aLibraryLinksWithTypedefs() {
    String caller =
        """
        typedef float real;
        real times(real a, real b);
        kernel void scale(global real *x, real by) { *x = times(*x, by); }
        """;
    Program part = context.source("typedef float f; f times(f a, f b) { return a * b; }").compile();
    Program library = context.link(part).options("-create-library").build();
    assertScalesFloats(
        context.link(context.source(caller).compile(), library).build().kernel("scale"));
  }

  public void aHeaderMayBeInAFolder() {
    String source = "#include \"my/types/real.h\"\n" + SCALE;
    assertScalesFloats(
        context
            .source(source)
            .header("my/types/real.h", "typedef float real;")
            .build()
            .kernel("scale"));
  }

  public void wrappedProgramsAreAskedAndBinariesStillRun() {
    Program program = context.build("typedef REAL real;" + SCALE, "-DREAL=float");
    assertScalesFloats(context.wrapProgram(program.handle()).kernel("scale"));
    try (Kernel own = program.kernel("scale")) {
      assertScalesFloats(context.wrapKernel(own.handle()));
    }
    float[] x = {3};
    queue.launch(context.binaries(program.binaries()).build().kernel("scale"), ONE, x, 2f).await();
    assertEquals(6, x[0]);
  }

  public void headersGoIntoOneBuild() {
    String source = "\uFEFF#include \"real.h\"\n#warning mind the gap\n" + SCALE;
    var builder =
        context
            .source(source)
            .header("real.h", "#include \"inner.h\"\ntypedef inner real;")
            .header("inner.h", "\uFEFFtypedef REAL inner;")
            .options("-D REAL=float -cl-mad-enable");
    Program program = builder.buildAsync().join();
    assertScalesFloats(program.kernel("scale"));
    // Rusticl logs no warnings.
    assertEquals(
        context
            .build("#warning mind the gap\nkernel void k(global int *p) {}")
            .log(context.device())
            .contains("mind the gap"),
        program.log(context.device()).contains("mind the gap"));
    float[] x = {3};
    queue.launch(context.binaries(program.binaries()).build().kernel("scale"), ONE, x, 2f).await();
    assertEquals(6, x[0]);
    refused(BuildException.class, builder.options("-D REAL=nonsense")::build, "nonsense");
    refused(IllegalStateException.class, context.link(program).header("a.h", "")::build, "source");
  }

  public void aPointerTakesItsOwnElementsOrBytes() {
    String source =
        """
        struct pair { float a, b; };
        kernel void take(global float *f, global const float4 *v, global const struct pair *s,
                         global const uchar *c, global const void *any, global const half *h) {
          f[0] = v->w + s->b + c[3] + vload_half(1, h);
        }
        """;
    Kernel take = context.build(source).kernel("take");
    DeviceBuffer doubles = context.newBuffer(new double[2]);
    refuses(take, 0, doubles, "float* f", "(double)", "as(ElementType.FLOAT)");
    refuses(take, 1, context.newBuffer(ElementType.INT, 4), "float4* v", "(int)");
    refuses(take, 0, ByteBuffer.allocate(4), "BIG_ENDIAN", "nativeOrder");
    refuses(take, 3, new int[1], "int[]", "bytes");
    refuses(take, 5, new float[2], "float[]", "half");
    take.arguments().set(0, new byte[4]).set(0, context.newBuffer(4)).set(4, new long[1]);

    DeviceBuffer floats = context.newBuffer(new float[] {1, 2, 3, 4});
    DeviceBuffer ints = context.newBuffer(new int[] {10 << 24});
    DeviceBuffer halves = context.newBuffer(Half.fromFloats(0, 0.5f));
    queue.launch(take, ONE, doubles.as(ElementType.FLOAT), floats, floats, ints, doubles, halves);
    float[] out = new float[4];
    queue.read(doubles.as(ElementType.FLOAT), out);
    assertEquals(16.5f, out[0]);
  }

  public void aPatternHasTheBuffersType() {
    DeviceBuffer floats = context.newBuffer(ElementType.FLOAT, 4);
    for (Object wrong : List.of(1.0, 1, -1, -0.0, (short) 1, Value.ints(1, 2), Value.local(4))) {
      refused(BAD, () -> queue.fill(floats, wrong));
    }
    refused(BAD, () -> queue.fill(floats, 1.0), "(float)", "Double 1.0", "Float");
    assertFills(floats, 1f, Float.floatToIntBits(1));
    assertFills(floats, 0, 0);
    assertFills(floats, Value.floats(2, 2), Float.floatToIntBits(2));
    assertFills(floats, 0.0, 0);
    assertFills(floats, (byte) 1, 0x01010101);
    assertFills(floats.as(ElementType.INT), 7, 7);
    assertFills(floats.as(ElementType.LONG), -1, -1);
    assertFills(floats.as(ElementType.BYTE), 5, 5);
    assertFills(floats.as(ElementType.HALF), Half.fromFloat(1), 0x3C003C00);
  }

  private void assertFills(DeviceBuffer buffer, Object pattern, int word) {
    queue.fill(buffer, pattern);
    assertArrayEquals(new int[] {word, word, word, word}, ints(buffer.as(ElementType.INT)));
  }

  public void structsAreLaidOutAsTheCompilerDoes() {
    String source =
        """
        typedef struct { char tag; float3 at; short grid[2][3]; } body;
        typedef struct __attribute__((packed)) { char c; int i; } tight;
        typedef struct __attribute__((aligned(32))) { short s; } wide;
        typedef struct { uchar3 rgb; body pair[2]; char c; tight t; wide w; long id; } scene;
        typedef struct { short by; float3 at; } push;
        kernel void move(global scene *all, push by, global int *size) {
          global scene *s = all + get_global_id(0);
          s->pair[1].at.z += by.at.y;
          s->id = s->rgb.z + s->pair[1].grid[1][2] + s->t.i + s->w.s + by.by;
          *size = sizeof(scene);
        }
        """;
    StructType body =
        StructType.builder()
            .scalar("tag", ElementType.BYTE)
            .vector("at", ElementType.FLOAT, 3)
            .scalar("grid", ElementType.SHORT, 2, 3)
            .build();
    StructType.Builder tight =
        StructType.builder().scalar("c", ElementType.BYTE).scalar("i", ElementType.INT).packed();
    StructType scene =
        StructType.builder()
            .vector("rgb", ElementType.BYTE, 3)
            .struct("pair", body, 2)
            .scalar("c", ElementType.BYTE)
            .struct("t", tight.build())
            .struct("w", StructType.builder().scalar("s", ElementType.SHORT).aligned(32).build())
            .scalar("id", ElementType.LONG)
            .build();
    ByteBuffer scenes = scene.allocate(2);
    Struct last = scene.at(scenes, 1);
    last.set("rgb[2]", (byte) 1).set("pair[1].grid[1][2]", (short) 20).set("t.i", 300);
    last.set("w.s", (short) 4000).set("pair[1].at", Value.floats(1, 2, 3));
    StructType push =
        StructType.builder()
            .scalar("by", ElementType.SHORT)
            .vector("at", ElementType.FLOAT, 3)
            .build();
    Struct by = push.newStruct().set("at[1]", 0.5f).set("by", (short) 10_000);
    DeviceBuffer all = context.newBuffer(scenes);
    DeviceBuffer size = context.newBuffer(4);
    queue.launch(context.build(source).kernel("move"), Range.of(2), all, by.toValue(), size);
    queue.read(all, scenes);
    assertEquals(scene.size(), ints(size)[0]);
    assertEquals(14_321, last.getLong("id"));
    assertEquals(3.5f, last.getFloat("pair[1].at[2]"));
    assertEquals(10_000, scene.at(scenes, 0).getLong("id"));
  }
}
