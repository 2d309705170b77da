name: agdr
description: Check decision records, show the findings as annotations, and summarise what a branch changes.
inputs:
  command:
    description: validate, check, roundtrip, "index --check", or diff, which writes the job's summary.
    default: validate
  args:
    description: Paths and options, separated by white space. For diff, the ref comes first.
    default: ""
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
    # The inputs pass through the environment, so that the shell never reads them as code.
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        COMMAND: ${{ inputs.command }} ${{ inputs.args }}
      run: |
        packages="$RUNNER_TEMP/agdr"
        [ -d "$packages" ] || "$PYTHON" -m pip install --quiet --target "$packages" "$GITHUB_ACTION_PATH/../../.."
        export PYTHONPATH="$packages"
        read -r -d '' -a words <<< "$COMMAND" || true
        if [ "${words[0]}" = diff ]; then
          [ "${#words[@]}" -gt 1 ] || words+=("origin/$GITHUB_BASE_REF")
          "$PYTHON" -P -m agdr "${words[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY"
        else
          "$PYTHON" -P -m agdr "${words[@]}" --format github
        fi
