package org.prejni.benchmarks.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.prejni.benchmarks.harness.Rows.must;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code scripts/bench --publish} writes. */
final class PagesTest {
  private static final Path SOURCE = Path.of(System.getProperty("prejni.source"));
  private static final String README = "README.md";
  private static final String PAGE = "docs/performance.md";
  private static final Published JOIN = Rows.published("launch and join");
  private static final Published TREES = Rows.published("tree-sitter");

  @TempDir Path project;

  @BeforeEach
  void copyThePagesWithoutFigures() throws IOException {
    for (String file : List.of(README, PAGE, Pages.FIGURES)) {
      Files.createDirectories(project.resolve(file).getParent());
      Files.copy(SOURCE.resolve(file), project.resolve(file));
    }
    Files.writeString(project.resolve(Pages.FIGURES), "");
  }

  @Test
  void theDocsShowWhatWasMeasured() throws IOException {
    for (Map.Entry<Path, String> page : Pages.render(SOURCE).entrySet()) {
      assertEquals(
          page.getValue(),
          Files.readString(page.getKey()),
          "scripts/bench --publish writes the figures of " + page.getKey());
    }
  }

  @Test
  void aRunReplacesOnlyItsOwnRowsOnItsOwnJdk() throws IOException {
    publish(17, Rows.of(JOIN, "old", 0.5, 0.1, must(1)), Rows.of(TREES, "none", 2, 0.1, must(1)));
    publish(25, Rows.of(JOIN, "new", 1.5, 0.1, must(1)));
    publish(17, Rows.of(JOIN, "new", 1.25, 0.1, must(1)));
    assertHas(PAGE, "| OpenCL: launch and join | new | 1.25 ± 0.10 | 1.50 ± 0.10 |");
    assertHas(PAGE, " | none | 2.00 ± 0.10 |  |");
    assertHas(PAGE, "No published row misses");
    assertHas(README, "| OpenCL: launch and join | new | 1.25 | 1.50 |");
  }

  @Test
  void theFastestPeerIsShownAndASlowerOnesMissIsListed() throws IOException {
    publish(
        17, Rows.of(JOIN, "slow", 2, 0.1, must(3)), Rows.of(JOIN, "fast", 1.05, 0.1, Rows.NONE));
    assertHas(PAGE, "| OpenCL: launch and join | fast | 1.05 ± 0.10, a tie |");
    assertHas(PAGE, "| OpenCL: launch and join | slow | 17 | 2.00 ± 0.10 | must 3 |");
    assertHas(README, "| OpenCL: launch and join | fast | a tie |");
  }

  @Test
  void aRowOutsideTheFirstTableIsShownIfItGainsLittle() throws IOException {
    Published duckDb = Rows.published("DuckDB");
    publish(17, Rows.of(duckDb, "no agent", 2, 0.1, must(1)));
    assertFalse(Files.readString(project.resolve(PAGE)).contains(duckDb.work()));
    publish(25, Rows.of(duckDb, "no agent", 1.2, 0.1, must(1)));
    assertHas(PAGE, duckDb.work() + " | no agent | 2.00 ± 0.10 | 1.20 ± 0.10 |");
  }

  @Test
  void aLostEndMarkerCostsNoText() throws IOException {
    Path page = project.resolve(PAGE);
    String damaged = Files.readString(page).replaceFirst("<!-- end -->", "");
    Files.writeString(page, damaged);
    assertThrows(IllegalStateException.class, () -> publish(17));
    assertEquals(damaged, Files.readString(page));
  }

  private void publish(int jdk, Row... rows) throws IOException {
    Pages.publish(project, new Report(jdk, "JDK " + jdk, List.of(rows)));
  }

  private void assertHas(String file, String expected) throws IOException {
    String text = Files.readString(project.resolve(file));
    assertTrue(text.contains(expected), () -> expected + " is not in:\n" + text);
  }
}
