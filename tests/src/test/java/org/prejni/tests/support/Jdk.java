package org.prejni.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A JDK by its feature version. Using one that is not installed skips the test. */
public record Jdk(int version) {
  public static final Jdk OLDEST = new Jdk(17);
  public static final Jdk NEWEST = new Jdk(25);

  private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");
  private static final Map<Integer, Path> HOMES = findHomes();

  /** The supported JDKs, installed or not, and every other one found from 17 on. */
  public static List<Jdk> all() {
    TreeSet<Integer> versions = new TreeSet<>(List.of(17, 21, 25));
    versions.addAll(HOMES.keySet());
    return versions.tailSet(OLDEST.version).stream().map(Jdk::new).toList();
  }

  public Path home() {
    assumeTrue(HOMES.containsKey(version), this + " is not installed; add it to PREJNI_JDKS");
    return HOMES.get(version);
  }

  /** Whether the agent has direct access on this JDK and processor. */
  public boolean hasDirectAccess() {
    return System.getProperty("os.arch").equals("amd64") && List.of(17, 21, 25).contains(version);
  }

  /** A program in the JDK's {@code bin} folder. */
  public String tool(String name) {
    return home().resolve("bin").resolve(name).toString();
  }

  @Override
  public String toString() {
    return "JDK " + version;
  }

  private static Map<Integer, Path> findHomes() {
    List<Path> candidates = new ArrayList<>();
    Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getenv().getOrDefault("PREJNI_JDKS", ""))
        .forEach(home -> candidates.add(Path.of(home)));
    candidates.add(Path.of(System.getProperty("java.home")));
    try {
      candidates.addAll(children(Path.of("/usr/lib/jvm")));
      children(Build.toolCache()).forEach(prefix -> candidates.add(prefix.resolve("lib/jvm")));
      Map<Integer, Path> homes = new TreeMap<>();
      for (Path home : candidates) {
        if (Files.exists(home.resolve("bin/javac")) && Files.exists(home.resolve("release"))) {
          Matcher version = VERSION.matcher(Files.readString(home.resolve("release")));
          if (version.find()) {
            homes.putIfAbsent(Integer.parseInt(version.group(1)), home);
          }
        }
      }
      return homes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Path> children(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    }
  }
}
