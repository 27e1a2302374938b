# Statistics, the report and recording.
target_sources(prejni_agent PRIVATE census.c origin.c recording.c report.c)
