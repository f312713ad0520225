"""Does Glauber dynamics from a uniform start mix in polynomial time, up to the reconstruction threshold?"""

from examples.mixing_exponent.measure import TASKS, measure
from examples.mixing_exponent.report import plot, tables
from examples.records import run_study

run_study("mixing_exponent", measure, TASKS, tables, plot)
