# Each hook always runs: pre-commit's file filters do not see a deleted file.
# So each names its stages, or it would also run for a commit's message and after a checkout.
- id: schemaloom-check
  name: schemaloom check
  description: Fails on drift, an edited release, an undecided change or a stale vendored copy.
  entry: schemaloom check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: schemaloom-generate
  name: schemaloom generate
  description: Brings the generated files up to date.
  entry: schemaloom generate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: schemaloom-vendor-check
  name: schemaloom vendor --check
  description: Verifies a vendored copy inside an SDK. Give its folder in `args`.
  entry: schemaloom vendor --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
