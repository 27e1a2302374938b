# Statistics, the report and recording.
target_sources(prejni_agent PRIVATE lookup_stats.c member_list.c origin.c recording.c
               recording_names.c report.c)
