"""The three notations in layers: a process drives a state machine, whose transitions consult tables."""
