import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.prejni.opencl.CommandQueue;
import org.prejni.opencl.Context;
import org.prejni.opencl.Image;
import org.prejni.opencl.ImageFormat;
import org.prejni.opencl.ImageShape;
import org.prejni.opencl.Kernel;
import org.prejni.opencl.Range;
import org.prejni.opencl.Value;

/** Draws the Mandelbrot set into an OpenCL image, saves it as PNG, and checks the file. */
public final class Mandelbrot {
  private static final int WIDTH = 768;
  private static final int HEIGHT = 640;
  private static final int LIMIT = 255;
  private static final float LEFT = -2.25f;
  private static final float TOP = -1.25f;
  private static final float STEP = 1f / 256;

  private static final String SOURCE =
      """
      // Without fused operations, the device rounds as Java does.
      #pragma OPENCL FP_CONTRACT OFF
      kernel void draw(write_only image2d_t picture, float2 corner, float step, int limit) {
        int2 pixel = (int2)(get_global_id(0), get_global_id(1));
        float2 c = corner + convert_float2(pixel) * step, z = 0;
        int n = 0;
        for (; n < limit && z.x * z.x + z.y * z.y <= 4; n++) {
          z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        }
        uint shade = n == limit ? 0 : min(8 * n, 255);
        // Blue comes first, so that a pixel reads as Java's ARGB int.
        write_imageui(picture, pixel, (uint4)(shade, shade / 2, shade / 4, 255));
      }
      """;

  /** The argument is the file to write; the default is mandelbrot.png. */
  public static void main(String[] args) throws IOException {
    int[] pixels = new int[WIDTH * HEIGHT];
    try (Context context = Context.create()) {
      CommandQueue queue = context.newQueue();
      ImageFormat format = new ImageFormat(ImageFormat.Order.RGBA, ImageFormat.Type.UNSIGNED_INT8);
      Image picture = context.newImage(format, ImageShape.of(WIDTH, HEIGHT));
      Kernel draw = context.build(SOURCE).kernel("draw");
      queue.launch(draw, Range.of(WIDTH, HEIGHT), picture, Value.floats(LEFT, TOP), STEP, LIMIT);
      queue.read(picture, picture.shape().all(), pixels);
    }

    File file = new File(args.length > 0 ? args[0] : "mandelbrot.png");
    BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    image.setRGB(0, 0, WIDTH, HEIGHT, pixels, 0, WIDTH);
    ImageIO.write(image, "png", file);

    BufferedImage saved = ImageIO.read(file);
    for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
        if ((saved.getRGB(x, y) & 0xff) != shade(LEFT + x * STEP, TOP + y * STEP)) {
          throw new AssertionError("pixel " + x + ", " + y + " is wrong");
        }
      }
    }
    System.out.printf("%s: %d pixels verified%n", file, pixels.length);
  }

  private static int shade(float cx, float cy) {
    float x = 0;
    float y = 0;
    int n = 0;
    for (; n < LIMIT && x * x + y * y <= 4; n++) {
      float next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    return n == LIMIT ? 0 : Math.min(8 * n, 255);
  }
}
