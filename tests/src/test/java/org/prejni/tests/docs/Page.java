package org.prejni.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.prejni.tests.support.Build;

/** A Markdown page of the project. */
public record Page(Path file, Node document) {
  /** A block of code; {@code line} is the page's line before its first. */
  public record Block(Page page, int line, String language, String text) {
    @Override
    public String toString() {
      return page + ":" + line;
    }
  }

  /** The page at this path, which may be relative to the checkout. */
  public static Page named(String path) {
    Path file = Build.source().resolve(path);
    try {
      Parser parser = Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
      return new Page(file, parser.parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Page> all() throws IOException {
    try (Stream<Path> docs = Files.walk(Build.source().resolve("docs"))) {
      Stream<String> names = docs.map(Path::toString).filter(name -> name.endsWith(".md")).sorted();
      return Stream.concat(Stream.of("README.md", "CHANGELOG.md"), names).map(Page::named).toList();
    }
  }

  /** The page's one block in this language. */
  public Block only(String language) {
    List<Block> found = blocks().stream().filter(block -> block.language.equals(language)).toList();
    assertEquals(1, found.size(), this + " must have one " + language + " block");
    return found.get(0);
  }

  List<Block> blocks() {
    List<Block> blocks = new ArrayList<>();
    for (Node node : within(document)) {
      if (node instanceof FencedCodeBlock code) {
        blocks.add(new Block(this, lineOf(code), code.getInfo(), code.getLiteral()));
      } else if (node instanceof IndentedCodeBlock code) {
        blocks.add(new Block(this, lineOf(code) - 1, "", code.getLiteral()));
      }
    }
    return blocks;
  }

  List<String> links() {
    List<String> links = new ArrayList<>();
    for (Node node : within(document)) {
      if (node instanceof Link link) {
        links.add(link.getDestination());
      } else if (node instanceof Image image) {
        links.add(image.getDestination());
      }
    }
    return links;
  }

  /** The headings, spelt as in a link. */
  List<String> anchors() {
    return within(document).stream()
        .filter(Heading.class::isInstance)
        .map(heading -> textOf(heading).toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
        .toList();
  }

  @Override
  public String toString() {
    return Build.source().relativize(file).toString();
  }

  private static int lineOf(Node node) {
    return node.getSourceSpans().get(0).getLineIndex() + 1;
  }

  private static String textOf(Node parent) {
    StringBuilder result = new StringBuilder();
    for (Node node : within(parent)) {
      if (node instanceof Text text) {
        result.append(text.getLiteral());
      } else if (node instanceof Code code) {
        result.append(code.getLiteral());
      }
    }
    return result.toString();
  }

  private static List<Node> within(Node parent) {
    List<Node> nodes = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      nodes.add(child);
      nodes.addAll(within(child));
    }
    return nodes;
  }
}
