title: Find the level of abstraction
lesson: 03-model-quality
order: 2
minutes: 15
intro: |
  Ask two questions of every state:

  - Is it **observable**? Can test code see it, in a response, on the screen or in a stored value?
  - Is it **controllable**? Can test code cause it whenever it wants to, and keep the system there?

  If both answers are yes, **keep** the state. If not, **merge** it into the state that the user sees meanwhile, or **drop** it.
parts:
  prepared:
    kind: abstraction
    title: A video upload
    points: 6
    prompt: |
      A developer has listed the states of a video upload. Your tests can use the web page and its API, and they
      control the transcoder (the service that converts the video): it finishes or fails when they tell it to. They cannot
      look inside the server.
    states:
      Choosing: The page shows a file picker.
      Uploading: The page shows a progress bar while the test sends the file in chunks (pieces), as slowly as it likes.
      ChunkBuffered: A chunk sits in the server's memory for a moment. Nothing shows it.
      Paused: The user has pressed Pause, and the page says so.
      ChecksumRunning: After the last chunk the server checks the file. The page already says "Processing".
      Processing: The page says "Processing" until the transcoder answers.
      QueueRebalancing: The job queue moves work between servers at times of its own choosing. Nothing shows it.
      Throttled: The page says "Slowed down" when other customers overload the site. Chunks are still accepted.
      Failed: The page shows an error and a Retry button.
      Draft: The video plays for its owner alone, with a Publish button.
      CacheWarming: Publish always starts it, and a test can hold it by leaving a request open. The page already says "Public", and nothing else shows it.
      Public: Anyone can play the video.
    hints:
      - Five of the twelve do not belong. Three fail both questions, and two fail only one.
      - A state that shows on the page can still be out of the test's control, and one that a test can cause can still be invisible.
  own:
    kind: abstraction
    title: A feature of your own
    points: 4
    least: 10
    prompt: |
      Pick a feature that you work on, or use every day. List ten or more of its states, the technical ones too, and
      judge each. Only you know the feature, so the check looks for consistency, and then compares the counts.
    hints:
      - Follow one request from the click to the database and back, and write down every place where it waits.
      - Each state with a *no* must be dropped, or merged into a state that you keep.
  reflection:
    kind: text
    title: What changed
    prompt: Which of your states was hardest to judge? What would the tests have lost, or gained, by keeping it?
