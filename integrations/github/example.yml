# A workflow for a repository that wants its pull requests reviewed: see docs/reviews.md.
# Its variables CONSULT_REPOSITORY and CONSULT_COMMIT name a copy of consult that you trust.
name: Review

on: pull_request

permissions:
  contents: read
  security-events: write

concurrency:
  group: review-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    # A fork's pull request gets no secrets, and so has no model to ask.
    if: >-
      vars.CONSULT_REPOSITORY != '' && vars.CONSULT_COMMIT != '' &&
      github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.CONSULT_REPOSITORY }}
          ref: ${{ vars.CONSULT_COMMIT }}
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          path: change
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          path: change
          max-run-usd: "1"
          fail-on: high
        env:
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }}
