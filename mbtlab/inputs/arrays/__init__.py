"""Covering arrays over level numbers. Nothing here knows names or values.

A *column* is a parameter, and a *level* is one of its values, by number. A *tuple* is a choice of levels for one *set*
of columns, and a row *holds* it if it has those levels there. An array of *strength* t holds every tuple of every set
of t columns. `covering.py` is the place to start reading.

All arithmetic is on 64-bit integers, every sort is stable and effort is counted in steps, so one seed gives one
array on any machine.
"""
