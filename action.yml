name: consult review
description: Has a panel of models review a change, and reports in code scanning and the job summary.

inputs:
  path:
    description: The checkout of the change, with its history (fetch-depth 0).
    default: .
  base:
    description: The commit or branch that the change is compared with.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  agents:
    description: The reviewing models, with commas between. By default, the strongest that have keys.
    default: ""
  max-run-usd:
    description: The most that the review may cost, in US dollars.
    default: "2"
  fail-on:
    description: The least severity that fails the step (critical, high, medium or low), or none.
    default: high
  focus:
    description: What the reviewers should look hardest at.
    default: ""
  exclude:
    description: Paths to leave out, as .gitignore patterns with commas or line breaks between.
    default: ""
  settings:
    description: The text of a config.json, for providers and models of your own.
    default: ""
  upload-sarif:
    description: Whether to send a complete review to code scanning (true or false).
    default: "true"

outputs:
  sarif-file:
    description: The review as SARIF. Empty if nobody answered.
    value: ${{ steps.review.outputs.sarif-file }}
  complete:
    description: Whether every reviewer read all of the change and answered (true or false).
    value: ${{ steps.review.outputs.complete }}

runs:
  using: composite
  steps:
    - id: review
      name: Review the change
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_AGENTS: ${{ inputs.agents }}
        INPUT_MAX_RUN_USD: ${{ inputs.max-run-usd }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FOCUS: ${{ inputs.focus }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_SETTINGS: ${{ inputs.settings }}
      run: '"$GITHUB_ACTION_PATH/integrations/github/review.sh"'

    # Code scanning refuses the log of a run that did not succeed, as an incomplete review's says.
    - name: Upload the findings
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.review.outputs.complete == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.review.outputs.sarif-file }}
        checkout_path: ${{ steps.review.outputs.checkout }}
        category: consult
