# Statistics, the report and recording.
target_sources(prejni_agent PRIVATE lookup_stats.c origin.c recording.c report.c)
