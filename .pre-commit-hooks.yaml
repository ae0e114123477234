- id: corpus-tools-validate
  name: validate the corpus
  description: Runs corpus-tools validate on the paths in corpus-tools.toml, or on those given as args.
  entry: corpus-tools validate
  language: python
  # A change to a raw text or a key can break a file that did not change, so the whole corpus is checked.
  pass_filenames: false
  # A commit that only deletes a file matches no file, and would skip the hook.
  always_run: true
