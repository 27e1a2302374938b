package org.prejni.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.prejni.tests.docs.Page.Block;
import org.prejni.tests.support.Build;
import org.prejni.tests.support.Outcome;

/**
 * Every C, C++ and Java block of the README and the docs compiles, and every link leads somewhere.
 *
 * <p>A block is compiled as a file of its own, unless a frame in {@code tests/docs} claims it. A
 * frame declares what a fragment takes for granted, and has a line {@code @PAGE: TEXT@} in place of
 * the one block of that page that contains the text.
 */
final class DocsTest {
  private static final Set<String> COMPILED = Set.of("c", "cpp", "java");
  private static final Set<String> NOT_COMPILED =
      Set.of("cmake", "console", "json", "proguard", "promela", "sh", "text", "xml");
  private static final Pattern PLACE = Pattern.compile("(?m)^ *@(\\S+\\.md): (.+)@$");
  private static final Pattern STATEMENT =
      Pattern.compile("(?m)(\\);|\\{|^#include .*)\\s*(/[/*].*)?$");

  /** Has the {@code ids.h} that the command generates for the examples. */
  private static Path generated;

  /** Source text to compile, and the places of the blocks in it. */
  record Unit(String name, String language, String text, List<String> blocks) {
    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void generateTable(@TempDir Path folder) {
    generated = folder;
    javac("Tally", folder, Build.source().resolve("examples/generated/Tally.java"));
    javac("Counter", folder, Build.source().resolve("examples/migration/Counter.java"));
    Outcome.of(
            Build.folder().resolve("bin/prejni").toString(),
            "generate",
            "--class-path=" + folder,
            "--output=" + folder.resolve("ids.h"),
            "com.example.Tally",
            "com.example.Counter",
            "java.lang.ArithmeticException:")
        .assertStatus(0);
  }

  static List<Unit> units() throws IOException {
    List<Unit> units = new ArrayList<>();
    try (Stream<Path> files = Files.list(Build.source().resolve("tests/docs"))) {
      for (Path frame : files.filter(file -> file.toString().endsWith(".in")).sorted().toList()) {
        units.add(fill(frame));
      }
    }
    List<String> framed = units.stream().flatMap(unit -> unit.blocks.stream()).toList();
    for (Page page : Page.all()) {
      for (Block block : page.blocks()) {
        if (COMPILED.contains(block.language()) && !framed.contains(block.toString())) {
          String name = block + ", which has no frame in tests/docs";
          units.add(new Unit(name, block.language(), block.text(), List.of(block.toString())));
        }
      }
    }
    return units;
  }

  @ParameterizedTest
  @MethodSource("units")
  void theCodeCompiles(Unit unit, @TempDir Path folder) throws IOException {
    if (unit.language.equals("java")) {
      Matcher type = Pattern.compile("(?m)^public (?:final )?class (\\w+)").matcher(unit.text);
      Path file = folder.resolve((type.find() ? type.group(1) : "Block") + ".java");
      javac(unit.name, folder, Files.writeString(file, unit.text));
      return;
    }
    Path file = Files.writeString(folder.resolve("block." + unit.language), unit.text);
    Path jni = Path.of(System.getProperty("java.home"), "include");
    List<String> command =
        new ArrayList<>(
            unit.language.equals("c") ? List.of("cc", "-std=c11") : List.of("c++", "-std=c++11"));
    command.addAll(List.of("-fsyntax-only", "-Wall", "-Wconversion", "-Werror", "-Wno-unused"));
    for (Path headers :
        List.of(
            Build.source().resolve("include"),
            Build.folder().resolve("include"),
            jni,
            jni.resolve("linux"),
            generated)) {
      command.add("-I" + headers);
    }
    command.add(file.toString());
    Outcome outcome = Outcome.of(new ProcessBuilder(command));
    assertEquals(0, outcome.status(), () -> unit + " does not compile: " + outcome);
  }

  @Test
  void noCodeEscapesForWantOfALanguage() throws IOException {
    for (Page page : Page.all()) {
      for (Block block : page.blocks()) {
        if (block.language().isEmpty()) {
          assertFalse(STATEMENT.matcher(block.text()).find(), block + " must name its language");
        } else {
          assertTrue(
              COMPILED.contains(block.language()) || NOT_COMPILED.contains(block.language()),
              block + " has a language that this test does not know");
        }
      }
    }
  }

  @Test
  void relativeLinksLeadSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      for (String link : page.links()) {
        URI uri = URI.create(link);
        if (uri.isAbsolute()) {
          continue;
        }
        Path target =
            uri.getPath().isEmpty() ? page.file() : page.file().resolveSibling(uri.getPath());
        if (!Files.exists(target)
            || !target.normalize().startsWith(Build.source())
            || (uri.getFragment() != null
                && !Page.named(target.toString()).anchors().contains(uri.getFragment()))) {
          broken.add(page + ": " + link);
        }
      }
    }
    assertEquals(List.of(), broken);
  }

  private static Unit fill(Path frame) throws IOException {
    String name = "tests/docs/" + frame.getFileName();
    String language = name.replaceAll(".*\\.(\\w+)\\.in$", "$1");
    List<String> blocks = new ArrayList<>();
    String text =
        PLACE
            .matcher(Files.readString(frame))
            .replaceAll(
                place -> {
                  List<Block> found =
                      Page.named(place.group(1)).blocks().stream()
                          .filter(block -> block.language().equals(language))
                          .filter(block -> block.text().contains(place.group(2)))
                          .toList();
                  assertEquals(1, found.size(), name + ": blocks that match " + place.group());
                  blocks.add(found.get(0).toString());
                  return Matcher.quoteReplacement(found.get(0).text());
                });
    assertFalse(blocks.isEmpty(), name + " claims no block");
    return new Unit(name + " with " + blocks, language, text, blocks);
  }

  private static void javac(String name, Path output, Path file) {
    StringWriter errors = new StringWriter();
    PrintWriter writer = new PrintWriter(errors);
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                writer,
                writer,
                "-proc:none",
                "-cp",
                classPath,
                "-sourcepath",
                Build.source().resolve("java/annotations/src/main/java").toString(),
                "-d",
                output.toString(),
                file.toString());
    assertEquals(0, status, () -> name + " does not compile:\n" + errors);
  }
}
