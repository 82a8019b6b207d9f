graphstep_folder(. USES gs_language)
