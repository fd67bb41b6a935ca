"""A live view of a class: a server on the instructor's laptop, which serves the site and takes in the answers.

A learner's own files are the truth. Their page, or `mbtlab lab`, sends each changed one until the room has written it.

| Module | Its job |
|---|---|
| `opening.py` | Prepares the release and the site, and listens |
| `server.py`, `limits.py` | Who may ask for what, and how much |
| `room.py`, `seats.py`, `syllabus.py` | What the room knows, and keeps in its folder |
| `judges.py`, `judging.py` | Checking answers, in processes that can be killed |
| `overview.py` | What the instructor's page and the projector show |
| `joining.py` | The learner's side in `mbtlab lab`. In a browser that is `site/static/room.js` |
"""
