package org.prejni.benchmarks.harness;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * A JMH fork, under G1 unless its benchmark says otherwise, that measures an iteration only when it
 * is given a turn.
 */
final class Fork {
  private final Trial trial;
  private final Path log;
  private final FutureTask<RunResult> run;
  private final SocketChannel turnstile;

  /** Returns once the fork has warmed up. */
  Fork(Trial trial, Effort effort, int turns) throws IOException, InterruptedException {
    this.trial = trial;
    Path folder = Files.createTempDirectory("prejni-bench");
    Path socket = folder.resolve("turns");
    log = Files.createTempFile(Main.OUTPUT, "fork", ".log");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      Options options = options(effort, turns, socket);
      run =
          new FutureTask<>(
              () -> {
                // Closing the server ends the wait for a fork that failed early.
                try (server) {
                  return new Runner(options).runSingle();
                }
              });
      Thread runner = new Thread(run, trial.toString());
      runner.setDaemon(true);
      runner.start();
      turnstile = accept(server);
    } finally {
      Files.deleteIfExists(socket);
      Files.delete(folder);
    }
    awaitArrival();
  }

  Trial trial() {
    return trial;
  }

  /** Measures one iteration. */
  void takeTurn() throws IOException, InterruptedException {
    release();
    awaitArrival();
  }

  /** After the last turn, lets the fork end. */
  void release() throws IOException {
    turnstile.write(ByteBuffer.allocate(1));
  }

  RunResult result() throws IOException, InterruptedException {
    RunResult result = join();
    turnstile.close();
    Files.delete(log);
    return result;
  }

  private SocketChannel accept(ServerSocketChannel server)
      throws IOException, InterruptedException {
    try {
      return server.accept();
    } catch (IOException e) {
      join();
      throw e;
    }
  }

  private void awaitArrival() throws IOException, InterruptedException {
    if (turnstile.read(ByteBuffer.allocate(1)) < 0) {
      join();
      throw new IOException(trial + " ended early; see " + log);
    }
  }

  private RunResult join() throws IOException, InterruptedException {
    try {
      return run.get();
    } catch (ExecutionException e) {
      throw new IOException(trial + " failed:\n" + Files.readString(log), e.getCause());
    }
  }

  private Options options(Effort effort, int turns, Path socket) {
    Case benchmark = trial.benchmark();
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include("^" + Pattern.quote(benchmark.fullName()) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .measurementIterations(turns)
            .measurementTime(TimeValue.milliseconds(effort.turnMillis))
            .addProfiler(Turnstile.class, socket.toString())
            .jvmArgs(jvmOptions(benchmark).toArray(String[]::new))
            .shouldFailOnError(true)
            .output(log.toString());
    trial.parameters().forEach(options::param);
    // A class with much Java code to compile, or none, asks for a warm-up of its own.
    Warmup own = benchmark.owner().getAnnotation(Warmup.class);
    if (effort == Effort.SMOKE || own == null) {
      options.warmupIterations(effort.warmups);
      options.warmupTime(TimeValue.milliseconds(effort.warmupMillis));
    } else if (effort == Effort.QUICK) {
      options.warmupIterations(Math.min(own.iterations(), 2));
    }
    return options.build();
  }

  private static List<String> jvmOptions(Case benchmark) {
    List<String> options = new ArrayList<>();
    options.add("-XX:+UseG1GC");
    // A young generation that is still growing would charge page faults to whoever allocates.
    options.add("-Xmn16m");
    options.add("--enable-native-access=ALL-UNNAMED");
    options.add("-XX:ErrorFile=" + Main.BUILD.resolve("hs_err_pid%p.log"));
    options.add("-Dprejni.build=" + Main.BUILD);
    options.add("-D" + Timed.ROWS + "=" + System.getProperty(Timed.ROWS, ""));
    Path libraries = Main.BUILD.resolve("lib");
    String system = System.getProperty("java.library.path");
    options.add(
        "-Djava.library.path=" + Main.OUTPUT.resolve("lib") + ":" + libraries + ":" + system);
    if (benchmark.usesAgent()) {
      options.add("-agentpath:" + libraries.resolve("libprejni-agent.so"));
    }
    return options;
  }
}
