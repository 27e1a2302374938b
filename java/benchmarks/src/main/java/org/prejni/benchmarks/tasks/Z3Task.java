package org.prejni.benchmarks.tasks;

import com.microsoft.z3.ArithExpr;
import com.microsoft.z3.BoolExpr;
import com.microsoft.z3.Context;
import com.microsoft.z3.IntExpr;
import com.microsoft.z3.IntNum;
import com.microsoft.z3.IntSort;
import com.microsoft.z3.Model;
import com.microsoft.z3.Solver;
import com.microsoft.z3.Status;
import java.util.List;
import java.util.stream.IntStream;

/** Schedules jobs on one machine: states the problem, solves it and reads its only solution. */
public final class Z3Task implements Task {
  private static final int JOBS = 8;

  private final Context z3 = new Context();
  private final Solver solver = z3.mkSimpleSolver();

  @Override
  @SuppressWarnings("unchecked") // Z3's methods take generic arrays.
  public long run() {
    solver.push();
    List<IntExpr> starts =
        IntStream.range(0, JOBS).mapToObj(job -> z3.mkIntConst("start" + job)).toList();
    int deadline = 0;
    for (int job = 0; job < JOBS; job++) {
      // Each deadline leaves room for just this job and those before it.
      deadline += length(job);
      solver.add(z3.mkGe(starts.get(job), z3.mkInt(0)));
      solver.add(z3.mkLe(end(starts, job), z3.mkInt(deadline)));
      for (int other = 0; other < job; other++) {
        solver.add(z3.mkOr(precedes(starts, job, other), precedes(starts, other, job)));
      }
    }
    if (solver.check() != Status.SATISFIABLE) {
      throw new IllegalStateException("Z3 found no schedule");
    }
    Model model = solver.getModel();
    long sum = 0;
    for (IntExpr start : starts) {
      sum = sum * 31 + ((IntNum) model.eval(start, true)).getInt();
    }
    solver.pop();
    return sum;
  }

  @Override
  public void close() {
    z3.close();
  }

  private BoolExpr precedes(List<IntExpr> starts, int first, int second) {
    return z3.mkLe(end(starts, first), starts.get(second));
  }

  @SuppressWarnings("unchecked")
  private ArithExpr<IntSort> end(List<IntExpr> starts, int job) {
    return z3.mkAdd(starts.get(job), z3.mkInt(length(job)));
  }

  private static int length(int job) {
    return 2 + job % 3;
  }
}
