graphstep_folder(. USES gs_debugger)
