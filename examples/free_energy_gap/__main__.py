"""Is the free energy at zero magnetization strictly below f(0), above the reconstruction threshold?"""

from examples.free_energy_gap.measure import TASKS, measure
from examples.free_energy_gap.report import plot, tables
from examples.records import run_study

run_study("free_energy_gap", measure, TASKS, tables, plot)
