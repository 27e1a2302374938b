# The benchmarks' native halves. Each links prejni statically, as a jar's library would.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/lib)

foreach(name IN ITEMS arguments callbacks fields gate look_ups methods native_calls)
  add_library(bench_${name} MODULE src/main/c/${name}.c)
  target_link_libraries(bench_${name} PRIVATE prejni::static Threads::Threads)
endforeach()

# Lets the benchmark count what prejni allocates.
target_link_options(bench_callbacks PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
