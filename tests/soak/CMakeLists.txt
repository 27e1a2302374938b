# The native half of org.prejni.tests.soak, which scripts/check/soak runs.
add_library(soak_driver MODULE driver.c)
target_link_libraries(soak_driver PRIVATE prejni::prejni Threads::Threads)
