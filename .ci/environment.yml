name: hunch-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang 22.* # for the headers that clang-tidy needs
  - clang-tools 22.* # the first whose clang-tidy skips system headers, which makes it five times faster
  - shellcheck
  - ruff
  - mypy
  - python >=3.12
