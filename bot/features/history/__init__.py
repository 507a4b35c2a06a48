"""/fight log and /fight export, and checking an export's dice."""
