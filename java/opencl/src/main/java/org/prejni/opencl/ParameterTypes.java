package org.prejni.opencl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/**
 * What the typedefs, enums and structs among a program's kernel parameters are. A driver gives only
 * their names, so the program is built once more, with a {@link TypeProbe}.
 */
final class ParameterTypes {
  static final ParameterTypes NONE = new ParameterTypes();

  /** Source with none of these has only built-in types. */
  private static final Pattern DECLARES_TYPES =
      Pattern.compile("typedef|struct|union|enum|include");

  /** By kernel and then by type: the parts of a link may give one name two meanings. */
  private final Map<String, Map<String, DataType>> answers = new HashMap<>();

  /** The types to ask about, by kernel. */
  private final Map<String, Set<String>> questions = new LinkedHashMap<>();

  private ParameterTypes() {}

  static ParameterTypes ofBuild(Program program, ProgramSource source) {
    ParameterTypes types = new ParameterTypes();
    if (source.contains(DECLARES_TYPES)) {
      types.findQuestions(program);
      BuildSteps steps = new BuildSteps(program.context, program.devices());
      types.ask(types.questions.keySet(), probe -> steps.build(source.withProbe(probe)));
    }
    return types;
  }

  static ParameterTypes ofLink(Program program, List<Program> parts, String options) {
    ParameterTypes types = new ParameterTypes();
    if (parts.stream().noneMatch(part -> contains(part, DECLARES_TYPES))) {
      return types;
    }
    types.findQuestions(program);
    BuildSteps steps = new BuildSteps(program.context, program.devices());
    for (Program part : parts) {
      ProgramSource source = part.source;
      if (source != null) {
        Set<String> kernels = new TreeSet<>(types.questions.keySet());
        kernels.removeIf(kernel -> !mayDefine(part, kernel, parts));
        Function<String, Program> builder =
            probe -> {
              try (Program probed = steps.compile(source.withProbe(probe))) {
                List<Program> all = new ArrayList<>(parts);
                all.set(parts.indexOf(part), probed);
                return steps.link(all, options);
              }
            };
        // A part may only mention a kernel, and lack its types.
        if (!types.ask(kernels, builder) && kernels.size() > 1) {
          kernels.forEach(kernel -> types.ask(Set.of(kernel), builder));
        }
      }
    }
    return types;
  }

  /** Returns what is known of a kernel's types, by their names. */
  Map<String, DataType> of(String kernel) {
    return answers.getOrDefault(kernel, Map.of());
  }

  private void findQuestions(Program program) {
    Driver driver = program.context.driver;
    for (String name : orElse(program::kernelNames, List.<String>of())) {
      Set<String> types = orElse(() -> typesToAsk(driver, program, name), Set.of());
      if (!types.isEmpty()) {
        questions.put(name, types);
      }
    }
  }

  private static Set<String> typesToAsk(Driver driver, Program program, String name) {
    Set<String> types = new TreeSet<>();
    long kernel = driver.create(Cl.clCreateKernel, program, name);
    try {
      for (Parameter parameter : Parameter.query(driver, kernel, Map.of())) {
        if (parameter.needsCompiler() && TypeProbe.canAskAbout(parameter.type)) {
          types.add(parameter.type);
        }
      }
    } finally {
      driver.callIgnoringError(Cl.clReleaseKernel, kernel, 0);
    }
    return types;
  }

  /** Returns false if the compiler gave no answer. */
  private boolean ask(Set<String> kernels, Function<String, Program> builder) {
    Set<String> types = new TreeSet<>();
    kernels.forEach(kernel -> types.addAll(questions.getOrDefault(kernel, Set.of())));
    TypeProbe probe = new TypeProbe(types);
    return types.isEmpty()
        || orElse(
            () -> {
              try (Program probed = builder.apply(probe.text())) {
                Map<String, DataType> read = probe.read(probed);
                kernels.forEach(kernel -> keepAgreed(kernel, read));
                return true;
              }
            },
            false);
  }

  /** If several parts seem to define a kernel, only what all of them say is certain. */
  private void keepAgreed(String kernel, Map<String, DataType> read) {
    answers
        .computeIfAbsent(kernel, first -> new HashMap<>(read))
        .entrySet()
        .retainAll(read.entrySet());
  }

  /** A kernel that no part spells out was made by a macro. */
  private static boolean mayDefine(Program part, String kernel, List<Program> parts) {
    Pattern name = Pattern.compile("void\\s+" + Pattern.quote(kernel) + "\\s*\\(");
    return contains(part, name) || parts.stream().noneMatch(other -> contains(other, name));
  }

  private static boolean contains(Program part, Pattern pattern) {
    return part.source != null && part.source.contains(pattern);
  }

  /** A driver that cannot answer leaves a type unchecked. One that is short of memory fails. */
  static <T> T orElse(Supplier<T> question, T otherwise) {
    try {
      return question.get();
    } catch (OpenClException e) {
      if (e.code() == ErrorCode.CL_OUT_OF_HOST_MEMORY.value
          || e.code() == ErrorCode.CL_OUT_OF_RESOURCES.value) {
        throw e;
      }
      System.getLogger("org.prejni.opencl")
          .log(System.Logger.Level.DEBUG, "The driver did not say what a parameter's type is", e);
      return otherwise;
    }
  }
}
