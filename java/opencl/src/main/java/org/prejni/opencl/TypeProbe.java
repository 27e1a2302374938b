package org.prejni.opencl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.prejni.opencl.internal.driver.Cl;
import org.prejni.opencl.internal.driver.Driver;

/**
 * OpenCL C that, at the end of a program's source, makes the compiler say what some types are.
 *
 * <p>Nothing is run. Each answer is a constant expression in an empty kernel's {@code
 * reqd_work_group_size}, which {@code clGetKernelWorkGroupInfo} gives back. A kernel carries six
 * bits, two in each dimension, so that no device finds its work-group too large.
 */
final class TypeProbe {
  private static final int COMPILE_WORK_GROUP_SIZE = 0x11B1;
  private static final int KERNEL_BITS = 6;

  /** One kernel for a type's code, and the others for its size. */
  private static final int VALUE_KERNELS = 4;

  /** Only what is a name for certain goes into source. */
  private static final Pattern TYPE_NAME =
      Pattern.compile("((struct|union|enum) )?[\\p{L}_$][\\p{L}\\p{N}_$]*\\*?");

  /** A type's code is its place here, from 1. Any other type has the code 0. */
  private static final List<DataType> CODES = codes();

  private final List<String> types;

  /** Takes parameters' types as the driver names them. */
  TypeProbe(Set<String> types) {
    this.types = List.copyOf(types);
  }

  static boolean canAskAbout(String type) {
    return TYPE_NAME.matcher(type).matches();
  }

  /** Returns the text to append. */
  String text() {
    // The second line break ends a comment that a backslash continues. C++ has other rules.
    StringBuilder text = new StringBuilder("\n\n#ifndef __cplusplus\n");
    appendCodeMacro(text);
    for (int i = 0; i < types.size(); i++) {
      String type = Parameter.withoutStar(types.get(i));
      undefine(text, type);
      // What a pointer points to may be incomplete, and its size does not matter.
      String size = isPointer(i) ? "0" : "sizeof(" + type + ")";
      String answer = "prejni_answer_" + i;
      text.append("enum { " + answer + " = (PREJNI_CODE(" + type + ")) | ")
          .append("(" + size + " >> " + KERNEL_BITS * (VALUE_KERNELS - 1) + " ? 0 : " + size + ")")
          .append(" << " + KERNEL_BITS + " };\n");
      for (int part = 0; part < kernelsOf(i); part++) {
        text.append("__kernel __attribute__((reqd_work_group_size(");
        for (int axis = 0; axis < 3; axis++) {
          text.append(axis == 0 ? "" : ", ")
              .append("1 + (" + answer + " >> " + shift(part, axis) + " & 3)");
        }
        text.append("))) void " + kernelName(i, part) + "(__global int *prejni_unused) {}\n");
      }
    }
    return text.append("#endif\n").toString();
  }

  /** Reads the answers from the built program, leaving out those on which its devices differ. */
  Map<String, DataType> read(Program program) {
    Map<String, DataType> answers = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      int type = i;
      List<Integer> distinct =
          program.devices().stream().map(each -> answer(program, each, type)).distinct().toList();
      if (distinct.size() == 1) {
        int code = distinct.get(0) & ((1 << KERNEL_BITS) - 1);
        int size = distinct.get(0) >> KERNEL_BITS;
        answers.put(types.get(i), code == 0 ? DataType.struct(size) : CODES.get(code - 1));
      }
    }
    return answers;
  }

  private int answer(Program program, Device device, int type) {
    Driver driver = program.context.driver;
    int answer = 0;
    for (int part = 0; part < kernelsOf(type); part++) {
      long kernel = driver.create(Cl.clCreateKernel, program, kernelName(type, part));
      try {
        long[] sizes =
            driver.numbers(
                Cl.clGetKernelWorkGroupInfo, kernel, device.handle.raw, COMPILE_WORK_GROUP_SIZE);
        for (int axis = 0; axis < 3; axis++) {
          if (sizes.length != 3 || sizes[axis] < 1 || sizes[axis] > 4) {
            throw OpenClException.unsupported("reqd_work_group_size", device);
          }
          answer |= (int) (sizes[axis] - 1) << shift(part, axis);
        }
      } finally {
        driver.callIgnoringError(Cl.clReleaseKernel, kernel, 0);
      }
    }
    return answer;
  }

  private boolean isPointer(int type) {
    return types.get(type).endsWith("*");
  }

  private int kernelsOf(int type) {
    return isPointer(type) ? 1 : VALUE_KERNELS;
  }

  private static int shift(int part, int axis) {
    return KERNEL_BITS * part + 2 * axis;
  }

  private static String kernelName(int type, int part) {
    return "prejni_probe_" + type + "_" + part;
  }

  /** An enum counts as its integer type. */
  private static void appendCodeMacro(StringBuilder text) {
    StringBuilder sum = new StringBuilder("#define PREJNI_CODE(T) 0");
    for (int code = 1; code <= CODES.size(); code++) {
      DataType type = CODES.get(code - 1);
      String macro = "PREJNI_IS_" + code + "(T)";
      StringBuilder test = new StringBuilder("#define " + macro + " (0");
      for (String spelling : spellings(type)) {
        undefine(text, spelling);
        test.append(" || __builtin_types_compatible_p(T, " + spelling + ")");
      }
      test.append(")\n");
      String extension = extensionOf(type);
      text.append(
          extension.isEmpty()
              ? test
              : ("#ifdef " + extension + "\n#pragma OPENCL EXTENSION " + extension + " : enable\n")
                  + (test + "#else\n#define " + macro + " 0\n#endif\n"));
      sum.append(" + " + code + " * " + macro);
    }
    text.append(sum).append('\n');
  }

  /** The program's macros, such as {@code -D float=double}, must not change a type's name. */
  private static void undefine(StringBuilder text, String type) {
    for (String word : type.split(" ", -1)) {
      text.append("#undef ").append(word).append('\n');
    }
  }

  private static List<String> spellings(DataType type) {
    ElementType element = type.element();
    if (element == null) {
      return List.of("sampler_t");
    } else if (!element.isInteger()) {
      return List.of(type.toString());
    }
    return type.lanes() == 1
        ? List.of(type.toString(), "signed " + type, "unsigned " + type)
        : List.of(type.toString(), "u" + type);
  }

  private static String extensionOf(DataType type) {
    if (type.element() == ElementType.DOUBLE) {
      return "cl_khr_fp64";
    }
    return type.element() == ElementType.HALF && type.lanes() > 1 ? "cl_khr_fp16" : "";
  }

  private static List<DataType> codes() {
    List<DataType> codes = new ArrayList<>(List.of(DataType.SAMPLER));
    for (ElementType element : ElementType.values()) {
      DataType.LANES.forEach(lanes -> codes.add(DataType.numbers(element, lanes)));
    }
    return List.copyOf(codes);
  }
}
