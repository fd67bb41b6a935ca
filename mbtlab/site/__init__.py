"""The course as a static web site: JupyterLite, with this very package running in the learner's browser.

`building.py` puts the site together. `static/` holds its scripts, and `kernel/` is the Python that runs only there.
"""
