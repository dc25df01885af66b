# A commit is how work reaches its reviewer, so a task that awaits review does not hold one up.
- id: autospec-verify
  name: autospec verify
  description: Checks that the tasks marked done are done. Builds the wheel of autospec-verify.
  language: python
  entry: env AUTOSPEC_VERIFICATION_REVIEW=off autospec-verify --no-write
  args: [--allow-empty]
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: autospec-verify-system
  name: autospec verify
  description: Checks that the tasks marked done are done, with the autospec-verify on PATH.
  language: system
  entry: env AUTOSPEC_VERIFICATION_REVIEW=off autospec-verify --no-write
  args: [--allow-empty]
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
