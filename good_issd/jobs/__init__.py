"""Running commands, locally or on Slurm."""
