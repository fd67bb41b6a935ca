"""Reachability over wide numbers: can a run get there, and by which shortest way?

A model whose amounts are left open becomes a program: a small graph whose legs test and assign variables, and read
inputs. `program` puts the question, and the other modules are its three ways to an answer.
"""
