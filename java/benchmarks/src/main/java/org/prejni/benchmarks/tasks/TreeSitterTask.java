package org.prejni.benchmarks.tasks;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TSTree;
import org.treesitter.TreeSitterJson;

/** Parses 4 KB of JSON and visits every node. */
public final class TreeSitterTask implements Task {
  private final String json =
      IntStream.range(0, 45).mapToObj(Records::text).collect(Collectors.joining(",", "[", "]"));
  private final TSParser parser;

  /** The library unpacks itself into the folder, and not into the user's home. */
  public TreeSitterTask(Path folder) {
    System.setProperty("tree-sitter-lib", folder.toString());
    parser = new TSParser();
    parser.setLanguage(new TreeSitterJson());
  }

  @Override
  public long run() {
    TSTree tree = parser.parseString(null, json);
    try {
      return visit(tree.getRootNode());
    } finally {
      // A cleaner frees the tree, and with it the nodes.
      Reference.reachabilityFence(tree);
    }
  }

  private static long visit(TSNode node) {
    long sum =
        (long) node.getType().hashCode() + node.getStartByte() + node.getStartPoint().getColumn();
    int children = node.getChildCount();
    for (int i = 0; i < children; i++) {
      sum = sum * 31 + visit(node.getChild(i));
    }
    return sum;
  }
}
