# For pre-commit: see docs/reviews.md. It runs the consult that is on PATH, and installs nothing.
- id: consult-review
  name: consult review
  description: Has a panel of models review the staged change.
  # A flag in `args` comes later, and so wins.
  entry: consult review --staged --fail-on high --max-run-usd 1
  language: system
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
  pass_filenames: false
  always_run: true # a commit that only deletes has no files, as pre-commit counts them
  verbose: true # milder findings have been paid for too
