- id: lorimer-audit
  name: lorimer audit
  description: Check that the instructions for coding agents are still true.
  entry: lorimer audit --portable
  language: python
  pass_filenames: false
  always_run: true
