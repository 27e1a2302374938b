package org.prejni.benchmarks.tasks;

import static hdf.hdf5lib.HDF5Constants.H5F_ACC_RDONLY;
import static hdf.hdf5lib.HDF5Constants.H5F_ACC_TRUNC;
import static hdf.hdf5lib.HDF5Constants.H5P_DEFAULT;
import static hdf.hdf5lib.HDF5Constants.H5S_ALL;
import static hdf.hdf5lib.HDF5Constants.H5T_NATIVE_DOUBLE;

import hdf.hdf5lib.H5;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Opens a file, and reads the size and the numbers of each of its small datasets. */
public final class Hdf5Task implements Task {
  private static final int DATASETS = 100;
  private static final int NUMBERS = 256;

  private final String path;

  public Hdf5Task(Path where) {
    path = where.toString();
    long file = H5.H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    long space = H5.H5Screate_simple(1, new long[] {NUMBERS}, null);
    for (int i = 0; i < DATASETS; i++) {
      long dataset =
          H5.H5Dcreate(
              file, "series" + i, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
      double[] numbers = IntStream.range(i, i + NUMBERS).asDoubleStream().toArray();
      H5.H5Dwrite_double(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers);
      H5.H5Dclose(dataset);
    }
    H5.H5Sclose(space);
    H5.H5Fclose(file);
  }

  @Override
  public long run() {
    long file = H5.H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    long sum = 0;
    for (int i = 0; i < DATASETS; i++) {
      long dataset = H5.H5Dopen(file, "series" + i, H5P_DEFAULT);
      long space = H5.H5Dget_space(dataset);
      long[] size = new long[1];
      H5.H5Sget_simple_extent_dims(space, size, null);
      double[] numbers = new double[(int) size[0]];
      H5.H5Dread_double(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers);
      for (double number : numbers) {
        sum = sum * 31 + (long) number;
      }
      H5.H5Sclose(space);
      H5.H5Dclose(dataset);
    }
    H5.H5Fclose(file);
    return sum;
  }
}
