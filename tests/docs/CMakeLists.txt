# Gives the example the project's warnings and linter; MigrationTest builds it as a user would.
if(TARGET prejni::command)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/migration migration)
endif()
