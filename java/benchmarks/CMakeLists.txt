# The benchmarks' native halves. Each links prejni statically, as a jar's library would.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench/lib)

foreach(name IN ITEMS arguments callbacks fields gate look_ups methods native_calls)
  add_library(bench_${name} MODULE src/main/c/${name}.c)
  target_link_libraries(bench_${name} PRIVATE prejni::static Threads::Threads)
endforeach()

# Lets the benchmark count what prejni allocates.
target_link_options(bench_callbacks PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

if(PREJNI_OPENCL)
  find_package(OpenCL REQUIRED)
  add_library(bench_events MODULE src/main/c/events.c)
  target_compile_definitions(bench_events PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(bench_events PRIVATE prejni::static OpenCL::OpenCL)
endif()

if(PREJNI_OPENCL)
  find_package(OpenCL REQUIRED)
  add_library(bench_opencl MODULE src/main/c/opencl.c)
  target_link_libraries(bench_opencl PRIVATE prejni::static OpenCL::OpenCL)
endif()
