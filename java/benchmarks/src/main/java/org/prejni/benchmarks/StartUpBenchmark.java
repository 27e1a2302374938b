package org.prejni.benchmarks;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.prejni.benchmarks.harness.Compare;
import org.prejni.benchmarks.harness.WithoutAgent;

/** Whole JVMs, from start to exit, with and without the agent. */
public class StartUpBenchmark {
  private static final Path BUILD = Path.of(System.getProperty("prejni.build"));
  private static final Path INPUTS = BUILD.resolve("bench/start-up");
  private static final Path PROGRAM = BUILD.resolve("java/prejni-benchmarks/classes");
  private static final int FIELDS_PER_CLASS = 100;

  /** 200 jars of 300 classes; every tenth has a manifest. */
  @State(Scope.Thread)
  public static class Jars {
    private final List<Path> paths = new ArrayList<>();

    @Setup
    public void write() throws IOException {
      for (int i = 0; i < 200; i++) {
        paths.add(jar("library" + i, 300, 1, i % 10 == 0));
      }
    }
  }

  /** A jar whose manifest lists so many fields, in classes that are all loaded. */
  @State(Scope.Thread)
  public static class Members {
    @Param({"10000", "100000"})
    public int members;

    private List<Path> paths;

    /** Also notes the memory a member takes, the JVM's own share included, beside the inputs. */
    @Setup
    public void write() throws IOException, InterruptedException {
      paths = List.of(jar("members" + members, classes(), FIELDS_PER_CLASS, true));
      long extra =
          run(true, paths, "members" + members, classes())
              - run(false, paths, "members" + members, classes());
      Files.writeString(INPUTS.resolve("bytes-per-member-" + members), extra / members + "\n");
    }

    private int classes() {
      return members / FIELDS_PER_CLASS;
    }
  }

  /** Initialises so many classes of a package, and prints how much malloc has handed out. */
  static final class Program {
    private Program() {}

    public static void main(String[] args) throws ClassNotFoundException {
      int classes = Integer.parseInt(args[1]);
      for (int i = 0; i < classes; i++) {
        Class.forName(args[0].concat(".C").concat(Integer.toString(i)));
      }
      if (classes != 0) {
        System.loadLibrary("bench_look_ups");
      }
      System.out.print(classes == 0 ? 0 : mallocBytes());
    }

    private static native long mallocBytes();
  }

  @Benchmark
  @Compare(with = "emptyJvmPlain", must = 0.909)
  public void emptyJvm() throws IOException, InterruptedException {
    run(true, List.of(), "", 0);
  }

  @Benchmark
  @WithoutAgent
  public void emptyJvmPlain() throws IOException, InterruptedException {
    run(false, List.of(), "", 0);
  }

  @Benchmark
  @Compare(with = "manyJarsPlain", maxExtraNanos = 50e6)
  public void manyJars(Jars jars) throws IOException, InterruptedException {
    run(true, jars.paths, "", 0);
  }

  @Benchmark
  @WithoutAgent
  public void manyJarsPlain(Jars jars) throws IOException, InterruptedException {
    run(false, jars.paths, "", 0);
  }

  @Benchmark
  @Compare(with = "manyMembersPlain")
  public void manyMembers(Members jar) throws IOException, InterruptedException {
    run(true, jar.paths, "members" + jar.members, jar.classes());
  }

  @Benchmark
  @WithoutAgent
  public void manyMembersPlain(Members jar) throws IOException, InterruptedException {
    run(false, jar.paths, "members" + jar.members, jar.classes());
  }

  private static long run(boolean withAgent, List<Path> jars, String inPackage, int classes)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+UseG1GC");
    command.add("-Djava.library.path=" + BUILD.resolve("bench/lib"));
    if (classes != 0) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    if (withAgent) {
      command.add("-agentpath:" + BUILD.resolve("lib/libprejni-agent.so"));
    }
    String classPath =
        PROGRAM + jars.stream().map(jar -> File.pathSeparator + jar).collect(Collectors.joining());
    command.addAll(List.of("-cp", classPath, Program.class.getName(), inPackage, "" + classes));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    Work.check(0, process.waitFor());
    return Long.parseLong(output);
  }

  /** Written once for all forks. */
  private static Path jar(String inPackage, int classes, int fields, boolean listed)
      throws IOException {
    Path jar = Files.createDirectories(INPUTS).resolve(inPackage + ".jar");
    if (Files.exists(jar)) {
      return jar;
    }
    Path partial = INPUTS.resolve("partial");
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(partial)))) {
      for (int i = 0; i < classes; i++) {
        zip.putNextEntry(new ZipEntry(inPackage + "/C" + i + ".class"));
        zip.write(ClassFiles.withFields(inPackage + ".C" + i, fields));
      }
      if (listed) {
        zip.putNextEntry(new ZipEntry("META-INF/native-image/jni-config.json"));
        zip.write(manifest(inPackage, classes, fields).getBytes(StandardCharsets.UTF_8));
      }
    }
    return Files.move(partial, jar, StandardCopyOption.REPLACE_EXISTING);
  }

  private static String manifest(String inPackage, int classes, int fields) {
    String names =
        IntStream.range(0, fields)
            .mapToObj(i -> "{\"name\":\"" + ClassFiles.fieldName(i) + "\"}")
            .collect(Collectors.joining(","));
    return IntStream.range(0, classes)
        .mapToObj(i -> "{\"name\":\"%s.C%d\",\"fields\":[%s]}".formatted(inPackage, i, names))
        .collect(Collectors.joining(",\n", "[", "]"));
  }
}
