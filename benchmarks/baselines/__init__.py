"""What a competent user would write in plain NumPy, SciPy, Numba or Python, where no tool does the job."""
