"""The Python that runs only in a site's kernel. `mbtlab_worker` is what `static/worker.js` offers it."""
