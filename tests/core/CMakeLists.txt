add_library(core_test MODULE accessors.c arguments.c callbacks.c dispatching.c tables.c)
target_link_libraries(core_test PRIVATE prejni::prejni Threads::Threads)

add_library(glue_test MODULE spans.c strings.c)
target_link_libraries(glue_test PRIVATE prejni::prejni)

# ConversionsTest also compiles it as C++.
add_library(conversions_test MODULE conversions.c)
target_link_libraries(conversions_test PRIVATE prejni::prejni)

add_library(core_first_use MODULE first_use.c)
target_link_libraries(core_first_use PRIVATE prejni::static Threads::Threads)

add_library(core_shaded MODULE shaded.c)
target_link_libraries(core_shaded PRIVATE prejni::static)

add_library(core_class_handles MODULE class_handles.c)
target_link_libraries(core_class_handles PRIVATE prejni::static)

add_library(core_bad_table MODULE bad_table.c)
target_link_libraries(core_bad_table PRIVATE prejni::static)

add_library(ticker MODULE ${PROJECT_SOURCE_DIR}/examples/ticker/ticker.c)
target_link_libraries(ticker PRIVATE prejni::static Threads::Threads)

prejni_unit_test(ring_test SOURCES ring_test.c ${PROJECT_SOURCE_DIR}/src/core/callback/ring.c
                 ${PROJECT_SOURCE_DIR}/src/core/os/posix.c
                 LIBRARIES prejni_support Threads::Threads ${CMAKE_DL_LIBS})

prejni_unit_test(peer_users_test SOURCES peer_users_test.c
                 LIBRARIES prejni_support prejni_jni Threads::Threads)

# Puts the files in the compilation database; HeadersTest compiles their mistakes.
add_library(type_checks OBJECT token_checks.c type_checks.c)
target_link_libraries(type_checks PRIVATE prejni::prejni)
