"""The course in another language. Each lesson and exercise has one source, in English, and a catalogue per language.

A catalogue translates prose, and gives other names to the states, events and variables of the models. Those are
swapped wherever they stand: in models, in checks, and in answers as they are read and stored. So an exercise is the
same problem in every language, and its answer file is too.
"""
