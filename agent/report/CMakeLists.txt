# The profile, the report and recording.
target_sources(prejni_agent PRIVATE call_costs.c jni_functions.c lookup_stats.c member_list.c
               origin.c profile.c profile_summary.c recording.c recording_names.c report.c
               report_text.c sites.c timing.c)
